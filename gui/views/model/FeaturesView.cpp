#include "core/analysis/TokenStatistics.h"
#include "gui/figures/drawing/Marks.h"
#include "gui/views/MapView.h"
#include "gui/views/model/Tiles.h"

namespace vitrine {

std::size_t bytesOf(const FeatureColours& colours)
{
    return totalBytes(colours.scores, colours.channels, colours.scratch);
}

namespace {

constexpr QRgb scratchGrey = 0xFF404040;

/// Null if deferred.
std::shared_ptr<const FeatureColours> tryGetFeatureColours(const ViewInput& input, int layer)
{
    return input.access.tryGet(cacheKey("feature colours", input.run->key, layer),
                               [run = input.run, layer](CacheAccess& waiting) {
                                   return featureColours(*run->model->model, *run->trace, layer, waiting.progress());
                               });
}

std::function<Hover(QPointF)> drawFeatureTile(const Pane& pane, const PhotoFrame& frame, int layer)
{
    const auto features = tryGetFeatureColours(pane.input, layer);
    if (!features) {
        pane.figure.box(frame.rect, 4, pane.colours.field);
        return nullptr;
    }
    tiles::drawCells(pane, frame, [&](int patch) {
        const auto level = [&](int channel) { return qRound(255 * features->channels[channel][patch]); };
        return features->scratch[patch] ? scratchGrey : qRgb(level(0), level(1), level(2));
    });
    drawCrosses(pane.figure, frame, features->scratch);
    return tiles::readOut(pane.input, frame, [=](Hover& hover, int patch) {
        QStringList scores;
        for (const std::vector<float>& component : features->scores)
            scores
                << QString::number(component[patch], 'f', std::abs(component[patch]) < 10 ? 1 : 0).replace('-', u'−');
        const bool isScratch = features->scratch[patch];
        hover.value = isScratch ? "High-norm token" : scores.join(", ");
        hover.note = QString(isScratch ? "left out of the fit after layer %1" : "components 1 to 3 after layer %1")
                         .arg(layer + 1);
    });
}

void drawFeatureLegend(const Pane& pane, const QRectF& area, const FeatureColours& features)
{
    Figure& figure = pane.figure;
    const bool roomy = area.width() >= 260;
    const std::array<QColor, 3> colours{0xE5322D, 0x22B14C, 0x2D5BE5};
    const auto drawRow = [&](int row, const QColor& colour, const QString& text) {
        const double y = area.top() + 9 + 21 * row;
        figure.box({area.left(), y - 6, 12, 12}, 3, colour);
        figure.text({area.left() + 20, y}, text, pane.muted(), Align::Left, area.width() - 20);
    };
    for (int i = 0; i < 3; ++i)
        drawRow(i, colours[i],
                QString("Component %1: %2")
                    .arg(i + 1)
                    .arg(features.shares[i] > 0 ? shareText(features.shares[i]) + (roomy ? " of the variance" : "")
                                                : "none"));
    if (const auto count = std::ranges::count(features.scratch, true); count > 0)
        drawRow(3, scratchGrey, highNormText(count) + (roomy ? " (×), left out" : " (×)"));
}

class FeaturesView : public View {
public:
    FeaturesView()
        : View({.name = "features",
                .label = "Colours",
                .page = Page::Model,
                .section = "What the tokens become",
                .settings = {setting::layer},
                .axis = layerAxis()})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        return {"Feature colours",
                QString("the patch tokens after layer %1").arg(input.at.layer + 1) +
                    (normalisesFeatures(*input.run->model->model) ? ", through the final LayerNorm" : ""),
                "The patch tokens' first three principal components are red, green and blue, so similar tokens "
                "get similar colours.",
                "Each layer and photo has its own three, so a colour means nothing outside its picture."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const auto chosen = tryGetFeatureColours(pane.input, pane.input.at.layer);
        if (!chosen)
            throw Pending();
        pane.figure.startGroup(area);
        const QRectF legend = tiles::drawLayers(
            pane, area, [&](const PhotoFrame& frame, int layer, bool) { return drawFeatureTile(pane, frame, layer); });
        if (pane.hasColourBar)
            drawFeatureLegend(pane, legend, *chosen);
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override { return tiles::layersHeight(input, width); }

    RawValues values(const ViewInput& input) const override
    {
        const Grid grid = input.geometry().grid();
        const auto features = tryGetFeatureColours(input, input.at.layer);
        if (!features)
            throw Pending();
        RawValues raw{{"component", "row", "column"}, {3, grid.rows, grid.columns}};
        for (const std::vector<float>& scores : features->scores)
            raw.values.insert(raw.values.end(), scores.begin(), scores.end());
        return raw;
    }
};

} // namespace

const View& featuresView()
{
    static const FeaturesView view;
    return view;
}

} // namespace vitrine
