#include "core/analysis/Lens.h"
#include "gui/draw/Chart.h"
#include "gui/views/View.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

using LensLogits = std::vector<std::vector<float>>;

std::shared_ptr<const LensLogits> lensOf(const ViewInput& input)
{
    return input.access.require(cacheKey("lens", input.run->readOutKey),
                                [run = input.run](CacheAccess&) { return logitLens(*run->model->model, *run->trace); });
}

/// Returns the class's rank, counted from 1.
int rankOf(const std::vector<float>& logits, int target)
{
    return 1 + int(std::ranges::count_if(logits, [&](float logit) { return logit > logits[target]; }));
}

class LensView : public View {
public:
    LensView()
        : View({.name = "lens",
                .label = "Lens",
                .page = Page::Explain,
                .settings = {setting::classNames, setting::classIndices},
                .unsuitable = lacksClasses})
    {
    }

    Caption caption(const ViewInput&) const override
    {
        return {"Logit lens", "the answer after each layer",
                "The classification head is applied after every layer, which shows where the prediction first appears.",
                "It was trained for the last layer only, so an early label is only a hint."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        Figure& figure = pane.figure;
        const ViewInput& input = pane.input;
        const Theme& colours = pane.colours;
        const LensLogits layers = *lensOf(input);
        const int count = int(layers.size());
        const bool wide = area.width() > 600;
        const QRectF inside = drawCard(pane, area, wide ? 20 : 10);
        const double tableRight = inside.left() + std::round(std::min(340.0, (wide ? 0.4 : 0.52) * inside.width()));
        const QRectF plot(QPointF(tableRight + (wide ? 44 : 18), inside.top() + 44),
                          QPointF(inside.right() - 10, inside.bottom()));
        const double pitch = std::min(80.0, plot.height() / count);
        // Classes compete only under a softmax. Otherwise the plot shows their scores, not their ranks.
        const Scoring scoring = input.run->shape().scoring;
        const bool showsRanks = scoring == Scoring::Softmax;
        const int lines = std::min(input.spec.classCount() > 1 ? 2 : 1, int(input.at.classes.size()));
        const auto plotted = [&](int layer, int target) {
            return showsRanks ? float(rankOf(layers[layer], target)) : scoresOf({layers[layer][target]}, scoring)[0];
        };
        std::vector<float> extent;
        const int points = lines * count;
        extent.reserve(points);
        for (int i = 0; i < points; ++i)
            extent.push_back(plotted(i % count, input.at.classes[i / count]));
        // The table labels the layers, and the ticks stand above the plot, level with its headings.
        const Chart chart{
            {plot.topLeft(), QSizeF(plot.width(), count * pitch)},
            showsRanks
                ? Axis{.from = double(std::max(2, input.run->shape().classes)), .to = 1, .scale = Axis::Scale::Log}
                : Axis::ofScores(scoring, extent),
            {.from = count - 0.5, .to = -0.5}};
        const auto yOf = [&](int layer) { return chart.at(1, layer).y(); };

        const double nameLeft = inside.left() + (wide ? 56 : 26);
        figure.text({inside.left(), inside.top() + 8}, wide ? "Layer" : "L", pane.strong());
        figure.text({nameLeft, inside.top() + 8}, input.run->isRaw() ? "Output" : "Top label", pane.strong());
        for (const double tick : chart.x.ticksFor(plot.width(), showsRanks ? 40 : 64)) {
            const double x = std::round(chart.at(tick, 0).x()) + 0.5;
            figure.line({x, chart.rect.top()}, {x, chart.rect.bottom()}, colours.line);
            if (!showsRanks || tick == std::floor(tick))
                figure.text({x, plot.top() - 11}, chart.x.format(tick), pane.muted(), Align::Centre);
        }

        // Where the rows are too low for text, some go unlabelled; never the last.
        for (int layer = count - 1; layer >= 0; layer -= int(std::ceil(14.5 / pitch))) {
            const std::vector<float> scores = scoresOf(layers[layer], scoring);
            const int top = input.run->isRaw() ? input.at.classes[0]
                                               : int(std::ranges::max_element(layers[layer]) - layers[layer].begin());
            const TextStyle style{pitch > 24 ? 14 : 13, top == input.at.classes[0] ? colours.accent : colours.text,
                                  top == input.at.classes[0] ? QFont::DemiBold : QFont::Normal};
            if (pitch > 24)
                figure.line({inside.left(), std::round(yOf(layer) - pitch / 2) + 0.5},
                            {tableRight, std::round(yOf(layer) - pitch / 2) + 0.5}, colours.line);
            figure.text({inside.left(), yOf(layer)}, QString::number(layer + 1), pane.muted(style.size));
            const double value = figure.text({tableRight, yOf(layer)}, input.scoreText(scores[top]),
                                             pane.muted(style.size), Align::Right);
            figure.text({nameLeft, yOf(layer)}, input.label(top), style, Align::Left,
                        tableRight - value - 8 - nameLeft);
        }

        double x = plot.left() - 8 +
                   figure.text({plot.left() - 8, inside.top() + 8},
                               showsRanks ? "Rank of " : capitalised(input.scoreName()) + " of ", pane.strong());
        for (int line = 0; line < lines; ++line) {
            const int target = input.at.classes[line];
            const QColor colour = line == 0 ? colours.accent : colours.muted;
            x += figure.text({x, inside.top() + 8}, (line == 0 ? "“" : " and “") + input.label(target) + "”",
                             {13, colour, QFont::DemiBold}, Align::Left, (inside.right() - x) / (lines - line));
            QPolygonF points;
            for (int layer = 0; layer < count; ++layer)
                points << QPointF(plotted(layer, target), layer);
            chart.line(figure, points, colour, line == 0 ? 2.5 : 1.5);
            chart.dots(figure, points, std::min(5.0, pitch / 3), colour, colours.panel);
        }

        for (int layer = 0; layer < count && pane.isLive; ++layer) {
            const int target = input.at.classes[0];
            const float place = plotted(layer, target);
            const QString score = input.scoreText(scoresOf(layers[layer], scoring)[target]);
            const Hover hover{.anchor = {chart.at(place, layer) - QPointF(6, 6), QSizeF(12, 12)},
                              .heading = QString("After layer %1").arg(layer + 1),
                              .value = showsRanks ? "Rank " + countText(qint64(place)) : score,
                              .note = input.label(target) + (showsRanks ? ", " + score : QString())};
            figure.group().hotspots.push_back({{area.left(), yOf(layer) - pitch / 2, area.width(), pitch},
                                               [hover](QPointF) { return Hover(hover); }});
        }
    }

    double heightFor(const ViewInput& input, double) const override { return 64 + 20 * input.run->shape().layers; }

    RawValues values(const ViewInput& input) const override
    {
        RawValues raw{{"layer", "class"}, {input.run->shape().layers, input.run->shape().classes}};
        for (const std::vector<float>& logits : LensLogits(*lensOf(input)))
            raw.values.insert(raw.values.end(), logits.begin(), logits.end());
        return raw;
    }
};

} // namespace

const View& lensView()
{
    static const LensView view;
    return view;
}

} // namespace vitrine
