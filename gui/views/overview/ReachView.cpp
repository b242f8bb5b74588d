#include "core/analysis/Reach.h"
#include "gui/views/HeadWords.h"
#include "gui/views/MapView.h"

namespace vitrine {
namespace {

QString howItGrows(const ModelShape& shape)
{
    if (!shape.hasAttention())
        return "A ResNet has no attention: each layer mixes only neighbours, so its reach grows step by step.";
    return shape.hasStages() ? "Swin attends within windows, so its reach grows as they shift and its tokens merge."
                             : "Attention joins every pair of patches, so a ViT can reach the whole photo in layer 1.";
}

class ReachView : public MapView {
public:
    ReachView()
        : MapView({.name = "reach",
                   .label = "Reach",
                   .page = Page::Overview,
                   .settings = {setting::layer, setting::query, setting::colourMap, setting::opacity, setting::grid,
                                setting::simple},
                   .mainControls = {setting::opacity},
                   .axis = layerAxis(),
                   .usesGradients = true,
                   .needs = Needs::Nothing,
                   .opensMidway = true})
    {
    }

    Selection defaults(CacheAccess&, const std::shared_ptr<const Run>& run, const FigureSpec&) const override
    {
        return {.layer = run->shape().hasStages() ? defaultLayer(run->shape()) : 0, .place = nearTheMiddle};
    }

    Caption caption(const ViewInput& input) const override
    {
        const QString place = input.at.patch ? "the outlined place" : queryName(input);
        return {"Reach",
                {input.at.patch ? "" : "of " + place, "after " + layerPhrase(input)},
                "Bright pixels change " + place + " most, and those outside a white box cannot change it at all. " +
                    howItGrows(input.run->shape()),
                "A gradient describes small changes only, and what a place can feel need not matter to the answer."};
    }

    Map map(const ViewInput& input) const override
    {
        const auto compute = [run = input.run, layer = input.at.layer, token = input.at.token](CacheAccess& waiting) {
            return reach(*run->model->model, *run->trace, layer, token, waiting.progress());
        };
        return {*input.access.require(cacheKey("reach", input.run->key, input.at.layer, input.at.token), compute),
                Look::Auto, "Gradient, on a log scale"};
    }
};

} // namespace

const View& reachView()
{
    static const ReachView view;
    return view;
}

} // namespace vitrine
