// The small steps that keys and clicks take, within what the view and the model on the stage allow.

#include "core/analysis/Faithfulness.h"
#include "gui/window/Session.h"

namespace vitrine {
namespace {

/// `pinned` is newer than `shown` while a drawing is under way.
Query movedQuery(const InputGeometry& geometry, const Query& pinned, std::optional<Patch> shown, int down, int right)
{
    const Grid grid = geometry.grid();
    const std::optional<Patch> from = pinned.kind == Query::Kind::Place ? patchNear(geometry, pinned.place) : shown;
    const Patch to = from ? Patch{std::clamp(from->row + down, 0, grid.rows - 1),
                                  std::clamp(from->column + right, 0, grid.columns - 1)}
                          : Patch{grid.rows / 2, grid.columns / 2};
    return Query::at(placeOf(geometry, to));
}

} // namespace

bool Session::accepts(const QString& setting) const
{
    return m_stage.run && m_stage.view->accepts(setting);
}

int Session::layer() const
{
    return m_scene.figure.layer > 0 && m_stage.run ? std::min(m_scene.figure.layer, m_stage.run->shape().layers)
                                                   : m_stage.at.layer + 1;
}

int Session::head() const
{
    return m_scene.figure.head > 0 && m_stage.run ? std::min(m_scene.figure.head, m_stage.run->shape().heads)
                                                  : m_stage.at.head.value_or(-1) + 1;
}

void Session::chooseClass(int slot, int classIndex)
{
    if (!m_stage.view->accepts("class"))
        setPage(Page::Explain);
    edit([&](Scene& scene) {
        FigureSpec& figure = scene.figure;
        std::vector<int> classes =
            applyChoices({.layer = m_stage.run->shape().layers - 1}, figure, *m_stage.run, OutOfRange::Clamp).classes;
        classes.resize(std::max(slot + 1, std::min(figure.classCount(), int(classes.size()))));
        classes[slot] = classIndex;
        if (classes.size() == 2 && classes[0] == classes[1])
            classes.pop_back();
        figure.classNames.clear();
        figure.classIndices = classes;
    });
}

void Session::stepLayer(int step)
{
    edit([&](Scene& scene) {
        FigureSpec& figure = scene.figure;
        if (accepts("share"))
            figure.step = std::clamp(figure.step + step, 0, curveSteps);
        if (accepts("apart"))
            figure.apart = std::clamp(qRound(10 * figure.apart) + step, 0, 10) / 10.0;
        if (accepts("layer"))
            figure.layer = std::clamp(layer() + step, 1, m_stage.run->shape().layers);
    });
}

void Session::stepHead(int step)
{
    edit([&](Scene& scene) {
        // On the Overview, "head 0" is all of them fused.
        if (accepts("head"))
            scene.figure.head = std::clamp(head() + step, m_page == Page::Overview ? 0 : 1, m_stage.run->shape().heads);
        if (accepts("temperature")) { // Up is warmer.
            static const std::vector<double> notches{0.1, 0.2, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10};
            const auto now = std::ranges::lower_bound(notches, scene.figure.temperature) - notches.begin();
            scene.figure.temperature = notches[std::clamp(int(now) - step, 0, int(notches.size()) - 1)];
        }
    });
}

void Session::moveQuery(int down, int right)
{
    if (accepts("query"))
        edit([&](Scene& scene) {
            scene.figure.query = movedQuery(m_stage.run->geometry, scene.figure.query, m_stage.at.patch, down, right);
        });
}

void Session::moveKey(int down, int right)
{
    if (accepts("key"))
        edit([&](Scene& scene) {
            scene.figure.key = movedQuery(m_stage.run->geometry, scene.figure.key, m_stage.at.key, down, right);
        });
}

} // namespace vitrine
