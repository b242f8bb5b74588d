#include "core/analysis/Lens.h"
#include "gui/engine/models/WordMaps.h"
#include "gui/scene/Text.h"
#include "gui/views/Analyses.h"
#include "gui/views/parts/MapPicture.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

#include <numeric>

namespace vitrine {
namespace {

/// Okabe and Ito's, which stay apart under the common kinds of colour blindness.
constexpr std::array<QRgb, 5> probeColours{0xFFE69F00, 0xFF56B4E9, 0xFF009E73, 0xFFF0E442, 0xFFCC79A7};

std::vector<int> probeOf(const ViewInput& input)
{
    return *input.access.require(cacheKey("probe", input.run->readOutKey, input.at.layer),
                                 [run = input.run, layer = input.at.layer](CacheAccess&) {
                                     return patchProbe(*run->model->model, *run->trace, layer);
                                 });
}

/// Words' maps are smoothed here as they are in their own view.
std::vector<int> drawnProbeOf(const ViewInput& input)
{
    if (!input.run->model->words)
        return probeOf(input);
    return *input.access.require(cacheKey("best words", input.run->readOutKey, input.at.layer),
                                 [run = input.run, layer = input.at.layer](CacheAccess& waiting) {
                                     return bestWords(*run, layer, waiting.progress());
                                 });
}

std::optional<Error> lacksLabelsToChoose(const LoadedModel& model)
{
    if (model.shape.classes == 0 || (model.shape.classes > 1 && model.shape.scoring != Scoring::Raw))
        return lacksClasses(model);
    return makeError(
        Error::Code::Model, model.title,
        "The probe picks one of several labels for each patch, and this model has no labels to choose between.",
        "Choose another view, such as relevance.");
}

class ProbeView : public View {
public:
    ProbeView()
        : View({.name = "probe",
                .label = "Probe",
                .page = Page::Explain,
                .settings = {setting::layer, setting::highNorm, setting::opacity, setting::grid},
                .mainControls = {setting::opacity},
                .axis = layerAxis(),
                .unsuitable = lacksLabelsToChoose})
    {
    }

    Selection defaults(CacheAccess&, const std::shared_ptr<const Run>& run, const FigureSpec&) const override
    {
        if (run->model->words) // Only the last layer's tokens are near the words.
            return {.layer = run->shape().layers - 1};
        // By the last layer, nearly every patch has the same label.
        return {.layer = (run->shape().layers * 5 + 5) / 6 - 1, .hidesHighNorm = true};
    }

    Caption caption(const ViewInput& input) const override
    {
        if (input.run->model->words)
            return {"Patch probe",
                    {QString("each patch's best word after layer %1").arg(input.at.layer + 1), "smoothed"},
                    "Each patch takes the word whose map is highest there, and the five commonest are coloured.",
                    "Every patch must take one of these words, so this is a probe, not a segmentation."};
        return {"Patch probe", QString("each patch's label after layer %1").arg(input.at.layer + 1),
                "The classification head is applied to each patch's token by itself, and the five commonest labels are "
                "coloured.",
                "It was never trained on single patches, so this is a probe, not a segmentation."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        Figure& figure = pane.figure;
        const ViewInput& input = pane.input;
        const std::vector<int> classes = drawnProbeOf(input);
        PatchMap map{input.geometry().grid()};
        if (input.at.hidesHighNorm)
            map.hidden = analyses::highNorm(input, input.at.layer + 1, input.at.layer + 1);
        std::vector<float> counts(input.run->shape().classes);
        for (int i = 0; i < map.grid.count(); ++i)
            counts[classes[i]] += map.isHidden(i) ? 0 : 1;
        std::vector<int> commonest = ranking(counts);
        commonest.resize(std::min<std::size_t>(probeColours.size(), counts.size() - std::ranges::count(counts, 0)));
        if (input.run->model->words && counts.size() <= probeColours.size()) { // Each word then keeps its colour.
            commonest.resize(counts.size());
            std::iota(commonest.begin(), commonest.end(), 0);
        }
        for (int i = 0; i < map.grid.count(); ++i)
            map.values.push_back(map.isHidden(i) || std::ranges::count(commonest, classes[i]) == 0
                                     ? -1
                                     : float(std::ranges::find(commonest, classes[i]) - commonest.begin()));

        const double aspect = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Photo);
        // The key goes wherever it leaves the larger picture.
        const QRectF left = fitted(aspect, area.adjusted(0, 0, -keyWidth - 24, 0));
        const QRectF above = fitted(aspect, area.adjusted(0, 0, 0, -keyHeight));
        const bool beside = 1.1 * left.width() >= above.width();
        const PhotoFrame frame{beside ? left : above, input.geometry()};
        const double pitch = beside ? 32 : 19;
        const double width = beside ? keyWidth : std::min(area.width(), 400.0);
        QPointF at = beside ? QPointF(frame.rect.right() + 24, std::round(frame.rect.center().y() - 2.5 * pitch))
                            : QPointF(std::round(area.center().x() - width / 2), frame.rect.bottom() + 17);
        const auto addKey = [&](const QString& label, int count) {
            const double value =
                figure.text(at + QPointF(width, 0), QString::number(count), pane.muted(14), Align::Right);
            figure.text(at + QPointF(24, 0), label, pane.plain(14), Align::Left, width - value - 32);
            at.ry() += pitch;
        };
        for (std::size_t i = 0; i < commonest.size(); ++i) {
            figure.box({at - QPointF(0, 7), QSizeF(14, 14)}, 3, probeColours[i]);
            addKey(input.label(commonest[i]), int(counts[commonest[i]]));
        }
        if (const auto hidden = std::ranges::count(map.hidden, true); hidden > 0) {
            figure.text(at + QPointF(7, 0), "×", pane.plain(14), Align::Centre);
            addKey("high-norm, hidden", int(hidden));
        }

        figure.startGroup({area.topLeft(), beside ? QPointF(frame.rect.right(), area.bottom())
                                                  : QPointF(area.right(), frame.rect.bottom())});
        drawMap(pane, frame, map, {.categories = {probeColours.begin(), probeColours.end()}}, 6);
        if (pane.isLive)
            figure.group().hotspots.push_back(
                {frame.rect,
                 [=, labels = input.run->labels, readOut = patchReadOut(input, frame, map, map.hidden)](QPointF point) {
                     Hover hover = readOut(point);
                     if (const auto patch = frame.patchAt(point)) {
                         hover.value = labels->brief[classes[map.grid.index(*patch)]];
                         if (!map.isHidden(map.grid.index(*patch)))
                             hover.note = "this patch's top label";
                     }
                     return hover;
                 }});
        figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        return std::ceil(width / PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Photo)) + keyHeight;
    }

    RawValues values(const ViewInput& input) const override
    {
        const Grid grid = input.geometry().grid();
        const std::vector<int> classes = probeOf(input);
        return {{"row", "column"}, {grid.rows, grid.columns}, {classes.begin(), classes.end()}};
    }

private:
    static constexpr double keyWidth = 200;
    static constexpr double keyHeight = 124;
};

} // namespace

const View& probeView()
{
    static const ProbeView view;
    return view;
}

} // namespace vitrine
