#include "gui/views/model/FeatureTiles.h"
#include "gui/views/model/Tiles.h"

namespace vitrine {
namespace {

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
    return drawFeatureCells(pane, frame, features, layer);
}

class FeaturesView : public View {
public:
    FeaturesView()
        : View({.name = "features",
                .label = "Colours",
                .page = Page::Model,
                .settings = {setting::layer},
                .axis = layerAxis()})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        return {"Feature colours", featureSource(input, "the patch tokens "),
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
            drawFeatureLegend(pane, legend, *chosen, std::ranges::count(chosen->highNorm, true));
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
