#include "gui/figures/layout/ResolvedScene.h"

#include "gui/figures/drawing/AlteredPhoto.h"
#include "gui/figures/drawing/Chart.h"
#include "gui/io/Text.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double paneHeader = 30;
constexpr double paneGap = 28;

/// The second run's choices, to match the first's: the same depth, and the same place on the photo.
FigureSpec linkedSpec(const ViewInput& first, const Run& second)
{
    FigureSpec spec = first.spec;
    const int from = first.run->shape().layers;
    const int to = second.shape().layers;
    spec.layer = std::max(1, int(std::lround(double(first.at.layer + 1) * to / from)));
    if (spec.firstLayer != 0)
        spec.firstLayer = first.at.firstLayer * to / from + 1;
    // A class keeps its index only where the other model has the same labels.
    if (first.run->labels->full != second.labels->full)
        spec.classIndices.clear();
    if (first.at.patch)
        spec.query = Query::at(placeOf(first.geometry(), *first.at.patch));
    else if (first.at.token == readOutToken(first.run->shape()))
        spec.query = queryFor(second.geometry, readOutToken(second.shape()));
    return spec;
}

/// The window keeps a page's choices while it shows a view that has no use for them.
FigureSpec relevantTo(const View& view, const FigureSpec& spec)
{
    const Scene defaults;
    Scene scene{.figure = spec};
    for (const Setting& each : settings())
        if (view.ignores(each))
            each.copy(defaults, scene);
    if (!view.spansLayers())
        scene.figure.firstLayer = 0;
    return scene.figure;
}

/// A layer, head, query or class that the model lacks is known without a forward pass.
void refuseBeforeRunning(const Scene& scene, CacheAccess& access)
{
    for (const RunSpec& spec : scene.runs())
        tryPlanRun(access, spec);
    const auto planned =
        tryPlanRun(access, scene.figure.view.isEmpty() ? scene.run : viewNamed(scene.figure.view).baseRun(scene.run));
    if (!planned)
        return;
    const View& view = viewFor(scene.figure, planned->shape());
    view.requireSuits(*planned->model);
    applyChoices({.layer = planned->shape().layers - 1}, relevantTo(view, scene.figure), *planned, OutOfRange::Refuse);
}

void drawPaneHeader(const Pane& pane, const ResolvedScene& resolved, const QRectF& area)
{
    const Run& run = *pane.input.run;
    const Run& a = *resolved.inputs[0].run;
    const Run& b = *resolved.inputs[1].run;
    QStringList names;
    if (a.model != b.model)
        names << run.model->title;
    if (a.photo != b.photo)
        names << photoTitle(run.spec.photo);
    if (a.shape().layers != b.shape().layers && resolved.view->accepts(setting::layer))
        names << QString("layer %1 of %2").arg(pane.input.at.layer + 1).arg(run.shape().layers);
    const std::vector<int>& classes = pane.input.at.classes;
    QString answer = classes.empty() ? "no classes" : pane.input.scoreText(run.scores[classes[0]]);
    if (!classes.empty() && names.isEmpty())
        names << pane.input.label(classes[0]);
    else if (!classes.empty())
        answer.prepend(pane.input.label(classes[0]) + ' ');

    const double y = area.top() + 9;
    const double taken =
        pane.figure.text({area.left(), y}, names.join(", "), pane.strong(14), Align::Left, 0.6 * area.width());
    pane.figure.text({area.right(), y}, answer, pane.muted(14), Align::Right, area.width() - taken - 12);
    pane.figure.line({area.left(), y + 13.5}, {area.right(), y + 13.5}, pane.colours.line);
}

} // namespace

ResolvedScene::ResolvedScene(const Scene& scene, CacheAccess& access, OutOfRange policy)
{
    if (policy == OutOfRange::Refuse)
        refuseBeforeRunning(scene, access);
    std::vector<std::shared_ptr<const Run>> runs;
    const std::vector<RunSpec> asked = scene.runs();
    runs.reserve(asked.size());
    for (const RunSpec& spec : asked)
        runs.push_back(
            tryGetRun(access, scene.figure.view.isEmpty() ? spec : viewNamed(scene.figure.view).baseRun(spec)));
    if (std::ranges::count(runs, nullptr) > 0)
        throw Pending();

    view = &viewFor(scene.figure, runs[0]->shape());
    for (const auto& run : runs) {
        const FigureSpec spec = relevantTo(*view, inputs.empty() ? scene.figure : linkedSpec(inputs[0], *run));
        const Selection at =
            applyChoices(view->defaults(access, run, spec), spec, *run, inputs.empty() ? policy : OutOfRange::Clamp);
        inputs.push_back({access, run, spec, at, asked[inputs.size()]});
        try {
            view->requireSuits(*run->model);
            if (const QString cause = view->obstacle(inputs.back()); !cause.isEmpty())
                throw makeError(Error::Code::Usage, {}, cause,
                                run->spec.isExperiment() ? "Choose another, or undo the experiment."
                                                         : "Choose another.");
        } catch (const Error& error) {
            if (policy == OutOfRange::Refuse)
                throw;
            obstacle = inputs.size() == 1
                           ? error.what()
                           : Error(error.code(), error.subject(), error.cause(), "End the comparison to see this view.")
                                 .what();
        }
    }
    if (inputs.size() == 1 && inputs[0].spec.classCount() > 1 && inputs[0].at.classes.size() > 1 && view->isOneMap()) {
        inputs.push_back(inputs[0]);
        std::ranges::reverse(inputs[1].at.classes);
    }
}

Caption ResolvedScene::caption() const
{
    if (!obstacle.isEmpty())
        return {view->info().label, "not available", obstacle};
    Caption caption = view->caption(inputs[0]);
    if (const QStringList phrases = experimentPhrases(inputs[0].run->spec); !phrases.isEmpty())
        caption.subtitle += "; " + phrases.join(", ");
    if (const Size size = inputs[0].geometry().input;
        size != inputs[0].run->shape().inputSize && !view->info().statesInputSize)
        caption.subtitle += QString("; input %1 × %2").arg(size.width).arg(size.height);
    return caption;
}

void ResolvedScene::draw(Figure& figure, const Theme& colours, const QRectF& area, bool hasColourBar, bool isLive) const
{
    if (!obstacle.isEmpty()) {
        drawNotice({figure, colours, inputs[0]}, area, obstacle);
        return;
    }
    if (inputs.size() == 1) {
        view->draw({figure, colours, inputs[0], hasColourBar, isLive}, area);
        return;
    }
    const bool wide = area.width() > area.height();
    QRectF half = area;
    if (wide)
        half.setWidth(std::floor((area.width() - paneGap) / 2));
    else
        half.setHeight(std::floor((area.height() - paneGap) / 2));
    for (const ViewInput& input : inputs) {
        const Pane pane{figure, colours, input, hasColourBar, isLive};
        drawPaneHeader(pane, *this, half);
        view->draw(pane, half.adjusted(0, paneHeader + 4, 0, 0));
        half.moveBottomRight(area.bottomRight());
    }
}

bool ResolvedScene::suitsPredictionsColumn() const
{
    return inputs.size() == 1 && inputs[0].run->shape().classes > 0 && view->isOnePicture();
}

double ResolvedScene::heightFor(double width) const
{
    if (!obstacle.isEmpty())
        return 160;
    const double first = view->heightFor(inputs[0], width);
    if (inputs.size() == 1)
        return first;
    return 2 * (std::max(first, view->heightFor(inputs[1], width)) + paneHeader + 4) + paneGap;
}

double drawHeading(Figure& figure, const Theme& colours, QPointF topLeft, double width, const Caption& caption,
                   int size, bool mayWrap)
{
    const TextStyle title{size, colours.text, QFont::DemiBold};
    const TextStyle subtitle{std::max(13, size * 7 / 10), colours.muted};
    const double indent = textWidth(caption.title, title) + 14;
    if (mayWrap && indent + textWidth(caption.subtitle, subtitle) > width) {
        const double height = figure.lines(topLeft, wrapped(caption.title, title, width, 2), title);
        return height +
               figure.lines(topLeft + QPointF(0, height), wrapped(caption.subtitle, subtitle, width, 2), subtitle);
    }
    const double middle = topLeft.y() + lineHeight(title) / 2;
    figure.text({topLeft.x(), middle}, caption.title, title, Align::Left, width);
    if (width - indent >=
        std::min(90.0, textWidth(caption.subtitle, subtitle))) // A few letters of it would be useless.
        figure.text({topLeft.x() + indent, middle + 0.36 * (title.size - subtitle.size)}, caption.subtitle, subtitle,
                    Align::Left, width - indent);
    return lineHeight(title);
}

} // namespace vitrine
