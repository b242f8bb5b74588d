#include "gui/views/parts/Predictions.h"

#include <cmath>

namespace vitrine {

double predictionsHeight(int count)
{
    return count == 0 ? 0 : 38 + 32 * (count - 1) + (count > 1 ? 4 : 0);
}

void drawPredictions(Figure& figure, const Theme& colours, QPointF topLeft, double width,
                     const std::vector<Prediction>& predictions, Scoring scoring, const std::vector<int>& lettered)
{
    for (int i = 0; i < int(predictions.size()); ++i) {
        const Prediction& prediction = predictions[i];
        const QString value = classScoreText(prediction.score, scoring);
        const bool isRaw = scoring == Scoring::Raw;
        TextStyle style = isRaw    ? TextStyle{15, colours.text, QFont::Medium}
                          : i == 0 ? TextStyle{20, colours.text, QFont::DemiBold}
                                   : TextStyle{14, colours.text};
        const auto letter = std::ranges::find(lettered, prediction.index);
        const double gap = letter == lettered.end() ? 12 : 38;
        while (style.size > 14 && textWidth(prediction.label + value, style) + gap > width)
            --style.size;
        const double bottom = topLeft.y() + predictionsHeight(i + 1);
        const double y = bottom - (i == 0 && !isRaw ? 24 : 17);
        const double taken = figure.text({topLeft.x() + width, y}, value, style, Align::Right);

        const double name = figure.text({topLeft.x(), y}, prediction.label, style, Align::Left, width - taken - gap);
        if (letter != lettered.end())
            figure.chip({std::round(topLeft.x() + name + 8), y - 9.5}, letter == lettered.begin() ? "A" : "B",
                        {12, colours.accent, QFont::DemiBold}, colours.tint);

        if (isRaw) {
            figure.line({topLeft.x(), bottom - 0.5}, {topLeft.x() + width, bottom - 0.5}, colours.line);
            continue;
        }
        const double thickness = i == 0 ? 7 : 5;
        QRectF bar(topLeft.x(), bottom - thickness, width, thickness);
        figure.box(bar, thickness / 2, colours.field);
        bar.setWidth(std::max(2.0, width * prediction.score));
        figure.box(bar, std::min(bar.width(), thickness) / 2, colours.accent);
    }
}

QRectF drawPredictionsColumn(Figure& figure, const Theme& colours, const QRectF& area, const Run& run, int count)
{
    constexpr double width = 196;
    constexpr double heading = 26;
    auto predictions = run.predictions(count);
    while (predictions.size() > 1 && predictionsHeight(int(predictions.size())) + heading > area.height())
        predictions.pop_back();
    const QPointF corner(area.right() - width,
                         std::round(area.center().y() - (predictionsHeight(int(predictions.size())) + heading) / 2));
    const double taken =
        figure.text(corner + QPointF(0, 8), run.model->classesHeading(), {13, colours.text, QFont::DemiBold});
    figure.text(corner + QPointF(width, 8), (run.model->checkpoint ? run.model->checkpoint : run.model)->title,
                {13, colours.muted}, Align::Right, width - taken - 12);
    drawPredictions(figure, colours, corner + QPointF(0, heading), width, predictions, run.shape().scoring);
    return area.adjusted(0, 0, -width - 24, 0);
}

void drawPredictionsLine(Figure& figure, QPointF left, double width, const Run& run,
                         const std::vector<Prediction>& predictions, const TextStyle& style)
{
    const double longest = predictions.size() > 1 ? std::max(width / 5, 110.0) : width / 2;
    double x = 0;
    for (const Prediction& prediction : predictions) {
        const TextStyle own{style.size, style.colour, x == 0 ? QFont::DemiBold : QFont::Normal};
        const QString entry = (x == 0 ? elided(run.model->title, own, width / 4) + ": " : QString()) +
                              isolated(elided(printable(prediction.label), own, longest)) + ' ' +
                              classScoreText(prediction.score, run.shape().scoring);
        if (x > 0 && x + textWidth(entry, own) > width)
            break;
        x += figure.text(left + QPointF(x, 0), entry, own, Align::Left, width) + 18;
    }
}

} // namespace vitrine
