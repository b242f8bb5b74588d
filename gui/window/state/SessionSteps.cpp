// The small steps that keys and clicks take, within what the view and the model on screen allow.

#include "gui/window/state/Session.h"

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

bool Session::accepts(const Setting& setting) const
{
    return m_rendered.run && m_rendered.view->suitsDesignOf(*m_rendered.run->model) &&
           m_rendered.view->accepts(setting);
}

const PlaybackAxis* Session::axis() const
{
    if (!m_rendered.run || !m_rendered.view->suitsDesignOf(*m_rendered.run->model))
        return nullptr;
    // The training's axis has no stops for a model that was not trained here.
    const PlaybackAxis* axis = axisOf(m_scene, *m_rendered.view);
    return axis && !axis->stops(*m_rendered.run).isEmpty() ? axis : nullptr;
}

bool Session::offersHeads() const
{
    return accepts(setting::head) && !(m_rendered.view->info().showsVotes && m_rendered.run->shape().hasStages());
}

int Session::head() const
{
    return m_scene.figure.head > 0 && m_rendered.run
               ? std::min(m_scene.figure.head, m_rendered.run->shape().stageOf(m_rendered.at.layer).heads)
               : m_rendered.at.head.value_or(-1) + 1;
}

void Session::chooseClass(int slot, int classIndex)
{
    if (!m_rendered.view->accepts(setting::classNames) || m_page == Page::Heads)
        setPage(Page::Explain);
    edit([&](Scene& scene) {
        FigureSpec& figure = scene.figure;
        std::vector<int> classes =
            applyChoices({.layer = m_rendered.run->shape().layers - 1}, figure, *m_rendered.run, OutOfRange::Clamp)
                .classes;
        classes.resize(std::max(slot + 1, std::min(figure.classCount(), int(classes.size()))));
        classes[slot] = classIndex;
        if (classes.size() == 2 && classes[0] == classes[1])
            classes.pop_back();
        figure.classNames.clear();
        figure.classIndices = classes;
    });
}

void Session::showWordMap()
{
    const View& view = *m_rendered.view;
    if (m_talk.isOn() || m_scene.figure.isGrid() || view.info().listsClasses ||
        (m_page != Page::Heads && view.accepts(setting::classNames)))
        return;
    m_pageFigures[Page::Explain].view = wordMapView().name();
    m_page == Page::Explain ? setView(wordMapView().name()) : setPage(Page::Explain);
}

void Session::showOwnMap(const QString& file)
{
    setPage(Page::Explain);
    edit([&](Scene& scene) {
        FigureSpec& figure = scene.figure;
        figure.mapFile = file;
        figure.methods.resize(std::min<std::size_t>(figure.methods.size(), 1));
        if (namedView(figure) != &deletionView())
            changeView(scene, ownMapView().name());
    });
}

void Session::stepAlongAxis(int step)
{
    if (axis())
        edit([&](Scene& scene) { axis()->step(scene, m_rendered.at, *m_rendered.run, step); });
}

void Session::stepHead(int step)
{
    edit([&](Scene& scene) {
        if (m_rendered.figure.scroll)
            m_rendered.figure.scroll(scene, step);
        // Where heads can be fused, head 0 is all of them.
        if (offersHeads())
            scene.figure.head = std::clamp(head() + step, accepts(setting::fusion) ? 0 : 1,
                                           m_rendered.run->shape().stageOf(m_rendered.at.layer).heads);
        if (accepts(setting::temperature)) { // Up raises the temperature.
            static const std::vector<double> notches{0.1, 0.2, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10};
            const auto now = std::ranges::lower_bound(notches, scene.figure.temperature) - notches.begin();
            scene.figure.temperature = notches[std::clamp(int(now) - step, 0, int(notches.size()) - 1)];
        }
    });
}

void Session::moveQuery(int down, int right)
{
    if (accepts(setting::query))
        edit([&](Scene& scene) {
            scene.figure.query = movedQuery(m_rendered.run->geometryAt(m_rendered.at.layer), scene.figure.query,
                                            m_rendered.at.patch, down, right);
        });
}

void Session::moveKey(int down, int right)
{
    if (accepts(setting::key))
        edit([&](Scene& scene) {
            scene.figure.key = movedQuery(m_rendered.run->geometry, scene.figure.key, m_rendered.at.key, down, right);
        });
}

} // namespace vitrine
