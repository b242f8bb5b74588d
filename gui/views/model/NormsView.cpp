#include "core/analysis/TokenStatistics.h"
#include "gui/draw/Chart.h"
#include "gui/draw/Marks.h"
#include "gui/engine/models/Explanations.h"
#include "gui/views/MapView.h"
#include "gui/views/model/Tiles.h"
#include "gui/views/parts/MapPicture.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

/// Each token's norm, and the high-norm patches, at each depth: 0 is the first layer's input.
struct NormHistory {
    InputGeometry geometry;
    std::vector<std::vector<float>> norms;
    std::vector<PatchSet> highNorm;

    std::size_t bytes() const { return totalBytes(norms, highNorm); }

    QPolygonF lineOf(int token) const
    {
        QPolygonF points;
        for (const std::vector<float>& all : norms)
            points << QPointF(double(points.size()), all[token]);
        return points;
    }

    int highNormCount(int depth) const { return int(std::ranges::count(highNorm[depth], true)); }

    Hover describe(Hover hover, const Chart& chart, const Theme& colours, int depth, int token) const
    {
        const float norm = norms[depth][token];
        const float median = percentile({norms[depth].begin() + geometry.prefix.count(), norms[depth].end()}, 0.5);
        hover.heading = capitalised(tokenName(geometry, token));
        hover.value = scoreText(norm);
        hover.note = depth == 0 ? "before layer 1" : QString("after layer %1").arg(depth);
        if (median > 0)
            hover.note += QString(", %1 × the median").arg(norm / median, 0, 'f', 1);
        hover.marks = [=, line = lineOf(token)](Figure& overlay) {
            chart.line(overlay, line, colours.panel, 4.5);
            chart.line(overlay, line, colours.text, 2);
            chart.dots(overlay, line.mid(depth, 1), 4.5, colours.text, colours.panel);
        };
        return hover;
    }
};

std::shared_ptr<const NormHistory> normHistoryOf(const ViewInput& input)
{
    return input.access.require(cacheKey("norms", input.run->key), [run = input.run](CacheAccess& waiting) {
        NormHistory history{run->geometry, tokenNorms(*run->trace)};
        for (int depth = 0; depth <= run->shape().layers; ++depth)
            history.highNorm.push_back(highNormPatchesOf(waiting, *run, depth, depth));
        return history;
    });
}

std::function<void(Scene&, QPointF)> chooseLayerIn(const Chart& chart, int layers)
{
    return [=](Scene& scene, QPointF point) {
        scene.figure.layer = std::clamp(qRound(chart.valuesAt(point).x()), 1, layers);
    };
}

Axis normAxis(const NormHistory& history)
{
    float highest = 1e-6F;
    for (const std::vector<float>& norms : history.norms)
        highest = std::max(highest, std::ranges::max(norms));
    float lowest = highest;
    for (const std::vector<float>& norms : history.norms)
        for (const float norm : norms)
            lowest = norm > 0 ? std::min(lowest, norm) : lowest;
    return {.from = lowest / 1.25, .to = highest * 1.25, .scale = Axis::Scale::Log, .title = "Norm"};
}

Chart drawNormLines(const Pane& pane, const QRectF& card, const std::shared_ptr<const NormHistory>& history)
{
    Figure& figure = pane.figure;
    const Theme& colours = pane.colours;
    const InputGeometry& geometry = history->geometry;
    const int layers = pane.input.run->shape().layers;
    const int chosen = pane.input.at.layer + 1;
    const int prefix = geometry.prefix.count();
    const QRectF inside = drawCard(pane, card, card.width() > 480 ? 16 : 10);
    const Chart chart =
        Chart::draw(pane, inside, Axis::counting(0, layers, "After layer (0 is the embedding)"), normAxis(*history));
    figure.box(chart.slot(chosen), 4, withAlpha(colours.accent, 0.12));

    const QColor faint = withAlpha(colours.muted, std::clamp(3.5 / std::sqrt(geometry.tokenCount()), 0.05, 0.6));
    for (const bool isHighNorm : {false, true})
        for (int patch = 0; patch < geometry.grid().count(); ++patch)
            if (history->highNorm[chosen][patch] == isHighNorm)
                chart.line(figure, history->lineOf(prefix + patch), isHighNorm ? withAlpha(colours.error, 0.8) : faint,
                           1);
    for (int token = 0; token < prefix; ++token)
        chart.line(figure, history->lineOf(token), colours.accent, 2);

    QPointF key(inside.right(), inside.top() + 8);
    const auto addKey = [&](const QString& name, const QColor& colour) {
        const double width = textWidth(name, pane.muted());
        if (key.x() - width - 18 < inside.left() + 44)
            return;
        figure.text(key, name, pane.muted(), Align::Right);
        figure.line(key - QPointF(width + 18, 0), key - QPointF(width + 5, 0), colour, 2);
        key.rx() -= width + 30;
    };
    if (history->highNormCount(chosen) > 0)
        addKey("high-norm", colours.error);
    if (prefix > 0)
        addKey(prefixName(geometry.prefix).mid(4), colours.accent);
    addKey("patches", colours.muted);

    const auto hover = [=, &colours](QPointF point) {
        const int depth = std::clamp(qRound(chart.valuesAt(point).x()), 0, layers);
        const std::vector<float>& norms = history->norms[depth];
        const auto gap = [&](float norm) { return std::abs(chart.at(depth, norm).y() - point.y()); };
        const int token = int(std::ranges::min_element(norms, {}, gap) - norms.begin());
        Hover result{.anchor = {chart.at(depth, norms[token]) - QPointF(6, 6), QSizeF(12, 12)}};
        if (token >= prefix)
            result.place = placeOf(history->geometry, history->geometry.grid().patch(token - prefix));
        return history->describe(result, chart, colours, depth, token);
    };
    figure.group().hotspots.push_back({chart.rect, hover, chooseLayerIn(chart, layers)});
    return chart;
}

void drawHighNormCounts(const Pane& pane, const QRectF& card, const NormHistory& history)
{
    const int layers = pane.input.run->shape().layers;
    int most = 0;
    for (int depth = 1; depth <= layers; ++depth)
        most = std::max(most, history.highNormCount(depth));
    if (most == 0)
        return;
    const Chart chart =
        Chart::draw(pane, drawCard(pane, card, 12), Axis::counting(1, layers),
                    {.to = double(most), .title = "High-norm tokens after each layer", .ticks = {0, double(most)}});
    for (int depth = 1; depth <= layers; ++depth) {
        const int count = history.highNormCount(depth);
        if (count > 0)
            chart.bar(pane.figure, depth, count,
                      withAlpha(pane.colours.error, depth == pane.input.at.layer + 1 ? 1 : 0.45));
        const Hover hover{
            .anchor = chart.slot(depth), .heading = QString("After layer %1").arg(depth), .value = highNormText(count)};
        pane.figure.group().hotspots.push_back(
            {hover.anchor, [hover](QPointF) { return Hover(hover); }, chooseLayerIn(chart, layers)});
    }
}

class TokenNormsView : public View {
public:
    TokenNormsView()
        : View({.name = "norms",
                .label = "Norms",
                .page = Page::Model,
                .settings = {setting::layer},
                .axis = layerAxis()})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        return {"Token norms",
                {"layer by layer", QString("and any high-norm tokens after layer %1").arg(input.at.layer + 1)},
                "Each line is one token's L2 norm, on a log scale. Patches above 5 times the median are high-norm "
                "tokens, or attention sinks; a model with registers keeps them out of the photo.",
                "A high norm does not prove that its patch matters to the model."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ViewInput& input = pane.input;
        const auto history = normHistoryOf(input);
        const int depth = input.at.layer + 1;
        const bool wide = area.width() >= 620 && area.width() > area.height();
        const QRectF side = wide ? area.adjusted(std::round(0.6 * area.width()), 0, 0, 0)
                                 : area.adjusted(0, std::round(0.58 * area.height()), 0, 0);
        const bool hasCounts = wide && side.height() > 340;

        pane.figure.startGroup(area);
        const Chart chart = drawNormLines(
            pane, {area.topLeft(), wide ? side.bottomLeft() - QPointF(20, 0) : side.topRight() - QPointF(0, 10)},
            history);
        const PhotoFrame frame = tiles::frame(
            input, fitted(tiles::aspect(input), side.adjusted(0, 0, 0, hasCounts ? -150 : -24), Qt::AlignTop));
        drawInput(pane, frame, input.run->spec.experiments);
        drawOutline(pane.figure, frame, history->highNorm[depth], Theme::of(true).error);
        drawCrosses(pane.figure, frame, history->highNorm[depth]);
        const int count = history->highNormCount(depth);
        pane.figure.text({side.center().x(), frame.rect.bottom() + 16},
                         (count == 0 ? "No high-norm tokens" : highNormText(count) + " (×)") +
                             QString(" after layer %1").arg(depth),
                         pane.strong(), Align::Centre, side.width());
        const auto describe = [=, &colours = pane.colours](Hover& hover, int patch) {
            hover = history->describe(hover, chart, colours, depth, history->geometry.prefix.count() + patch);
        };
        pane.figure.group().hotspots.push_back({frame.rect, tiles::readOut(input, frame, describe)});
        if (hasCounts)
            drawHighNormCounts(pane, {QPointF(side.left(), frame.rect.bottom() + 36), side.bottomRight()}, *history);
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput&, double) const override { return 540; }

    RawValues values(const ViewInput& input) const override
    {
        const auto history = normHistoryOf(input);
        RawValues raw{{"layer", "token"}, {int(history->norms.size()), input.geometry().tokenCount()}};
        for (const std::vector<float>& norms : history->norms)
            raw.values.insert(raw.values.end(), norms.begin(), norms.end());
        return raw;
    }
};

} // namespace

const View& tokenNormsView()
{
    static const TokenNormsView view;
    return view;
}

} // namespace vitrine
