#include "gui/views/layout/HiddenSlide.h"

#include "gui/draw/Marks.h"
#include "gui/views/parts/AlteredPhoto.h"
#include "gui/views/parts/MapPicture.h"
#include "gui/views/parts/Pointer.h"
#include "gui/views/parts/Predictions.h"

#include <cmath>

namespace vitrine {
namespace {

/// Only what is known to be safe counts, so that a new view cannot give an answer away.
bool namesNoClass(const ResolvedScene& resolved)
{
    const View& view = *resolved.view;
    return resolved.inputs.size() == 1 && view.info().page != Page::Explain &&
           !namesClass(view, resolved.inputs[0].spec) && (view.isOneMap() || view.info().page == Page::Heads);
}

/// Where the predictions will be. Returns what is left of `area`.
QRectF drawEmptyPredictions(Figure& figure, const Theme& colours, const QRectF& area, const Run& run)
{
    Figure unseen;
    const QRectF rest = drawPredictionsColumn(unseen, colours, area, run, 5);
    constexpr double heading = 26;
    const int count = std::min(5, run.shape().classes);
    const QPointF corner(rest.right() + 24, std::round(area.center().y() - (predictionsHeight(count) + heading) / 2));
    figure.text(corner + QPointF(0, 8), run.model->classesHeading(), {13, colours.text, QFont::DemiBold});
    // A few words are the choices of the question, so they are listed, in an order that gives nothing away.
    QStringList choices = run.model->words && count == run.shape().classes ? run.labels->full : QStringList();
    choices.sort(Qt::CaseInsensitive);
    figure.text({choices.isEmpty() ? corner.x() : area.right(), corner.y() + heading + 14}, "?",
                {20, colours.accent, QFont::DemiBold}, choices.isEmpty() ? Align::Left : Align::Right);
    for (int i = 0; i < count; ++i) {
        if (!choices.isEmpty())
            figure.text(corner + QPointF(0, heading + predictionsHeight(i + 1) - 19), choices[i], {14, colours.text},
                        Align::Left, area.right() - corner.x() - 20);
        const double thickness = i == 0 ? 7 : 5;
        figure.box({corner.x(), corner.y() + heading + predictionsHeight(i + 1) - thickness, area.right() - corner.x(),
                    thickness},
                   thickness / 2, colours.line);
    }
    return rest;
}

/// Each of the scene's photos once, as the model sees it.
void drawHiddenInputs(Figure& figure, const Theme& colours, const QRectF& area, const Scene& scene,
                      const ResolvedScene& resolved)
{
    const ViewInput& first = resolved.inputs[0];
    std::vector<std::optional<PlannedRun>> runs;
    for (const RunSpec& spec : scene.runs()) {
        if (std::ranges::any_of(runs, [&](const auto& run) { return run->spec.photo == spec.photo; }))
            continue;
        runs.push_back(tryPlanRun(first.access, spec));
        if (!runs.back())
            throw Pending();
    }
    constexpr double gap = 20;
    const int count = int(runs.size());
    const int rows = (count + 3) / 4;
    const int columns = (count + rows - 1) / rows;
    const QSizeF pitch((area.width() + gap) / columns, (area.height() + gap) / rows);
    for (int i = 0; i < count; ++i) {
        const InputGeometry& geometry = runs[i]->geometry;
        const int row = i / columns;
        const QRectF cell(area.topLeft() + QPointF(pitch.width() * (i % columns), pitch.height() * row),
                          pitch - QSizeF(gap, gap));
        const PhotoFrame frame{fitted(PhotoFrame::aspect(geometry, PhotoFrame::Extent::Photo), cell), geometry};
        figure.startGroup(cell);
        drawInput({{figure, colours}, first.access, runs[i]->picture(), first.spec}, frame, runs[i]->spec.experiments);
        if (!resolved.view->accepts(setting::query) || geometry.grid() != first.geometry().grid())
            continue;
        if (first.at.patch && i == 0) // The question may be where this patch looks.
            drawMarker(figure, frame.withPatchSize(first.queryGeometry().patchSize).patchRect(*first.at.patch),
                       mark::query);
        figure.group().hotspots.push_back({frame.rect, nullptr, pinPatch(frame)});
    }
    figure.startGroup();
}

} // namespace

Caption hiddenCaption(const Scene& scene, const Caption& caption)
{
    return {caption.title, experimentPhrases(scene.run)};
}

void drawHiddenSlide(Figure& figure, const Theme& colours, const QRectF& area, const Scene& scene,
                     const ResolvedScene& resolved, HiddenPart hidden, bool hasPredictions)
{
    if (scene.kind() == SceneKind::Text) // A hidden text slide shows only its title.
        return;
    const Run& run = *resolved.inputs[0].run;
    const bool showsView = hidden == HiddenPart::Predictions && namesNoClass(resolved);
    QRectF rest = area;
    if (hidden == HiddenPart::Map && hasPredictions && resolved.suitsPredictionsColumn())
        rest = drawPredictionsColumn(figure, colours, area, run, 5);
    else if (hidden != HiddenPart::Map && run.shape().classes > 0 && (!showsView || resolved.suitsPredictionsColumn()))
        rest = drawEmptyPredictions(figure, colours, area, run);
    if (showsView)
        resolved.draw(figure, colours, rest, true, true);
    else
        drawHiddenInputs(figure, colours, rest, scene, resolved);
}

} // namespace vitrine
