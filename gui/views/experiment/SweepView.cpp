#include "gui/draw/Chart.h"
#include "gui/draw/Marks.h"
#include "gui/engine/models/Explanations.h"
#include "gui/views/MapView.h"
#include "gui/views/parts/ColourBar.h"

namespace vitrine {
namespace {

/// Class A's score with each layer skipped, or each head muted, in turn: as many as are known.
std::vector<float> sweepOf(const ViewInput& input, bool heads)
{
    const int perLayer = heads ? input.run->shape().heads : 1;
    std::vector<float> points;
    for (int i = 0; i < input.run->shape().layers * perLayer; ++i) {
        input.access.reportStep(i, input.run->shape().layers * perLayer);
        const auto point = scoreSilencing(input.access, input.run, i / perLayer,
                                          heads ? std::optional(i % perLayer) : std::nullopt, input.at.classes[0]);
        if (!point)
            break;
        points.push_back(*point);
    }
    return points;
}

/// A click opens the experiment that the bar or cell stands for.
void addSweepHotspot(const Pane& pane, const QRectF& rect, const QString& name, float score, const Experiments& change)
{
    const ViewInput& input = pane.input;
    const Hover hover{.anchor = rect,
                      .heading = name,
                      .value = input.scoreText(score),
                      .note = "was " + input.scoreText(input.run->scores[input.at.classes[0]]) + ". Click to try it."};
    pane.figure.group().hotspots.push_back({rect, [hover](QPointF) { return Hover(hover); },
                                            [change](Scene& scene, QPointF) {
                                                scene.figure.view = experimentView().name();
                                                scene.run.experiments.skippedLayers = change.skippedLayers;
                                                scene.run.experiments.mutedHeads = change.mutedHeads;
                                            }});
}

void drawLayerSweep(const Pane& pane, const QRectF& area)
{
    Figure& figure = pane.figure;
    const int layers = pane.input.run->shape().layers;
    const std::vector<float> points = sweepOf(pane.input, false);
    std::vector<float> extent = points;
    extent.insert(extent.end(), {0, pane.input.run->scores[pane.input.at.classes[0]]});
    const Chart chart = Chart::draw(pane, area.adjusted(0, 12, 0, 0),
                                    Axis::counting(1, layers, "The layer skipped. Dashed: the whole model"),
                                    Axis::ofScores(pane.input.run->shape().scoring, extent));
    for (int layer = 0; layer < int(points.size()); ++layer) {
        const QRectF slot = chart.slot(layer + 1);
        const QRectF bar = chart.bar(figure, layer + 1, points[layer], pane.colours.accent);
        const bool holdsText = bar.height() > 26;
        if (slot.width() >= 56)
            figure.text({bar.center().x(), holdsText ? bar.bottom() - 13 : bar.top() - 11},
                        pane.input.scoreText(points[layer]),
                        {13, holdsText ? pane.colours.onAccent : pane.colours.text}, Align::Centre);
        addSweepHotspot(pane, slot, QString("Without layer %1").arg(layer + 1), points[layer],
                        {.skippedLayers = {layer}});
    }
    chart.level(figure, pane.input.run->scores[pane.input.at.classes[0]], pane.colours.text);
}

void drawHeadSweep(const Pane& pane, const QRectF& area)
{
    Figure& figure = pane.figure;
    const Grid cells{pane.input.run->shape().layers, pane.input.run->shape().heads};
    const std::vector<float> points = sweepOf(pane.input, true);
    const float whole = pane.input.run->scores[pane.input.at.classes[0]];
    // A quantity is as wrong when it rises as when it falls.
    const bool isRaw = pane.input.run->isRaw();
    const auto loss = [&](float point) { return isRaw ? std::abs(whole - point) : whole - point; };
    ColourScale scale{.high = 1e-3F, .colours = pane.input.spec.colourMap};
    for (const float point : points)
        scale.high = std::max(scale.high, loss(point));
    scale.clipsLow = std::ranges::any_of(points, [&](float point) { return loss(point) < 0; });

    const QRectF sheet = area.adjusted(28, 22, 0, pane.hasColourBar ? -flatBarHeight - 8 : 0);
    drawGridNumbers(pane, sheet, sheet.topLeft(), cells);
    const QSizeF pitch(sheet.width() / cells.columns, sheet.height() / cells.rows);
    for (int i = 0; i < cells.count(); ++i) {
        const HeadId id{i / cells.columns, i % cells.columns};
        const QRectF rect(sheet.topLeft() + QPointF(id.head * pitch.width(), id.layer * pitch.height()),
                          pitch - QSizeF(2, 2));
        const bool isKnown = i < int(points.size());
        const QColor colour = isKnown ? QColor(colourTable(scale.colours)[int(255 * scale.position(loss(points[i])))])
                                      : pane.colours.field;
        figure.box(rect, 2, colour);
        if (!isKnown)
            continue;
        if (pitch.width() >= 52 && pitch.height() >= 18)
            figure.text(rect.center(), pane.input.scoreText(points[i]),
                        {13, qGray(colour.rgb()) > 128 ? mark::keyline : mark::hover}, Align::Centre);
        addSweepHotspot(pane, rect, QString("Without layer %1, head %2").arg(id.layer + 1).arg(id.head + 1), points[i],
                        {.mutedHeads = {id}});
    }
    if (pane.hasColourBar)
        drawFlatBar(pane, {sheet.left(), sheet.bottom() + 8, sheet.width(), 0}, scale,
                    isRaw ? "change in the output" : "probability lost", isRaw ? scoreText : shareText);
}

class SweepView : public View {
public:
    explicit SweepView(bool heads)
        : View({.name = heads ? "sweep-heads" : "sweep-layers",
                .label = heads ? "Each head" : "Each layer",
                .page = Page::Experiment,
                .settings = heads ? SettingList{setting::classNames, setting::classIndices, setting::colourMap}
                                  : SettingList{setting::classNames, setting::classIndices},
                .unsuitable = lacksClasses,
                .followsOne = true,
                .sweeps = true,
                .needs = heads ? Needs::PlainVit : Needs::Attention}),
          m_heads(heads)
    {
    }

    RunSpec baseRun(RunSpec spec) const override
    {
        spec.experiments.skippedLayers.clear();
        spec.experiments.mutedHeads.clear();
        return spec;
    }

    Caption caption(const ViewInput& input) const override
    {
        const int target = input.at.classes[0];
        return {m_heads ? "Muting each head" : "Skipping each layer",
                {"“" + input.label(target) + "”", "from " + input.scoreText(input.run->scores[target])},
                m_heads ? "Each cell is the class's " + input.scoreName() +
                              " with one head muted: a row for each layer, a column for "
                              "each head."
                        : "Each bar is the class's " + input.scoreName() + " with that one layer skipped.",
                "Others can stand in for a missing part, so a small loss does not prove that it does nothing."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        (m_heads ? drawHeadSweep : drawLayerSweep)(pane, drawCard(pane, area, area.width() > 600 ? 20 : 10));
    }

    double heightFor(const ViewInput& input, double) const override
    {
        return m_heads ? 90 + 20 * input.run->shape().layers : 260;
    }

    RawValues values(const ViewInput& input) const override
    {
        return {{"layer", "head"},
                {input.run->shape().layers, m_heads ? input.run->shape().heads : 1},
                sweepOf(input, m_heads)};
    }

private:
    bool m_heads;
};

} // namespace

const View& layerSweepView()
{
    static const SweepView view(false);
    return view;
}

const View& headSweepView()
{
    static const SweepView view(true);
    return view;
}

} // namespace vitrine
