#include "core/analysis/Attention.h"
#include "core/analysis/TokenStatistics.h"
#include "gui/draw/Marks.h"
#include "gui/engine/models/Explanations.h"
#include "gui/views/model/Tiles.h"

namespace vitrine {
namespace {

/// One map a layer.
std::shared_ptr<const std::vector<PatchMap>> similaritiesOf(const ViewInput& input)
{
    return input.access.require(cacheKey("token similarity", input.run->key, input.at.token),
                                [run = input.run, token = input.at.token](CacheAccess& waiting) {
                                    std::vector<PatchMap> maps;
                                    for (int layer = 0; layer < run->shape().layers; ++layer) {
                                        waiting.progress().report(layer, run->shape().layers);
                                        maps.push_back(tokenSimilarity(*run->model->model, *run->trace, layer, token));
                                    }
                                    return maps;
                                });
}

class TokenSimilarityView : public View {
public:
    TokenSimilarityView()
        : View({.name = "similarity",
                .label = "Similarity",
                .page = Page::Model,
                .settings = {setting::layer, setting::query, setting::opacity, setting::grid},
                .mainControls = {setting::opacity},
                .axis = layerAxis()})
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        Selection at = View::defaults(access, run, spec);
        if (spec.query.kind == Query::Kind::Auto)
            at.token = run->geometry.token(centralPeak(rolloutOf(access, run, at.token, {.lastLayer = at.layer})));
        return at;
    }

    Caption caption(const ViewInput& input) const override
    {
        return {
            "Token similarity",
            {"to " + tokenName(input.geometry(), input.at.token),
             QString("after layer %1").arg(input.at.layer + 1) +
                 (normalisesFeatures(*input.run->model->model) ? " and the final LayerNorm" : "")},
            "Each cell is a cosine similarity, after the mean patch token is subtracted: red tokens point the same way "
            "as the chosen one, and blue ones the opposite way.",
            "Tokens that are alike need not belong to one object, or attend to each other."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ViewInput& input = pane.input;
        const auto maps = similaritiesOf(input);
        pane.figure.startGroup(area);
        const QRectF legend = tiles::drawLayers(pane, area, [&](const PhotoFrame& frame, int layer, bool isLarge) {
            if (isLarge)
                drawMap(pane, frame, (*maps)[layer], tiles::cosineScale(), 4);
            else // Small tiles leave out the photo, which would only wash out their colours.
                tiles::drawCosines(pane, frame, (*maps)[layer]);
            if (input.at.patch)
                drawMarker(pane.figure, frame.patchRect(*input.at.patch), mark::query);
            return tiles::readOut(input, frame, [=](Hover& hover, int patch) {
                hover.value = tiles::cosineText((*maps)[layer].values[patch]);
                hover.note = QString("cosine after layer %1").arg(layer + 1);
            });
        });
        if (pane.hasColourBar)
            drawFlatBar(pane, legend, tiles::cosineScale(), "cosine", tiles::cosineText);
        if (pane.isLive)
            pane.figure.lines(legend.topLeft() + QPointF(0, flatBarHeight + 8),
                              wrapped("Click a patch to compare the others with it.", pane.muted(), legend.width(), 2),
                              pane.muted());
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override { return tiles::layersHeight(input, width); }

    RawValues values(const ViewInput& input) const override
    {
        const PatchMap map = (*similaritiesOf(input))[input.at.layer];
        return {{"row", "column"}, {map.grid.rows, map.grid.columns}, map.values};
    }
};

} // namespace

const View& tokenSimilarityView()
{
    static const TokenSimilarityView view;
    return view;
}

} // namespace vitrine
