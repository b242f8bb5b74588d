#include "gui/views/model/FeatureTiles.h"

#include "gui/draw/Marks.h"
#include "gui/views/MapView.h"
#include "gui/views/model/Tiles.h"

namespace vitrine {
namespace {

constexpr QRgb highNormGrey = 0xFF404040;

} // namespace

std::function<Hover(QPointF)> drawFeatureCells(const Pane& pane, const PhotoFrame& frame,
                                               const std::shared_ptr<const FeatureColours>& features, int layer)
{
    tiles::drawCells(pane, frame, [&](int patch) {
        const auto level = [&](int channel) { return qRound(255 * features->channels[channel][patch]); };
        return features->highNorm[patch] ? highNormGrey : qRgb(level(0), level(1), level(2));
    });
    drawCrosses(pane.figure, frame, features->highNorm);
    return tiles::readOut(pane.input, frame, [=](Hover& hover, int patch) {
        QStringList scores;
        for (const std::vector<float>& component : features->scores)
            scores
                << QString::number(component[patch], 'f', std::abs(component[patch]) < 10 ? 1 : 0).replace('-', u'−');
        const bool isHighNorm = features->highNorm[patch];
        hover.value = isHighNorm ? "High-norm token" : scores.join(", ");
        hover.note = QString(isHighNorm ? "left out of the fit after layer %1" : "components 1 to 3 after layer %1")
                         .arg(layer + 1);
    });
}

void drawFeatureLegend(const Pane& pane, const QRectF& area, const FeatureColours& features, qint64 highNormCount,
                       int columns)
{
    Figure& figure = pane.figure;
    const double width = area.width() / columns;
    const bool roomy = width >= 260;
    const std::array<QColor, 3> colours{0xE5322D, 0x22B14C, 0x2D5BE5};
    const auto drawLine = [&](int line, const QColor& colour, const QString& text) {
        const Patch place = Grid{4, columns}.patch(line);
        const QPointF at = area.topLeft() + QPointF(width * place.column, 9 + 21 * place.row);
        figure.box({at.x(), at.y() - 6, 12, 12}, 3, colour);
        figure.text(at + QPointF(20, 0), text, pane.muted(), Align::Left, width - 20);
    };
    for (int i = 0; i < 3; ++i)
        drawLine(i, colours[i],
                 QString("Component %1: %2")
                     .arg(i + 1)
                     .arg(features.shares[i] > 0 ? shareText(features.shares[i]) + (roomy ? " of the variance" : "")
                                                 : "none"));
    if (highNormCount > 0)
        drawLine(3, highNormGrey, highNormText(highNormCount) + (roomy ? " (×), left out" : " (×)"));
}

Phrases featureSource(const ViewInput& input, const QString& subject)
{
    return {subject + QString("after layer %1").arg(input.at.layer + 1),
            normalisesFeatures(*input.run->model->model) ? "through the final LayerNorm" : ""};
}

} // namespace vitrine
