#include "gui/engine/models/Explanations.h"
#include "gui/views/Analyses.h"
#include "gui/views/MapView.h"

namespace vitrine {
namespace {

class RolloutView : public MapView {
public:
    RolloutView()
        : MapView({.name = "rollout",
                   .label = "Rollout",
                   .page = Page::Overview,
                   .settings = mapSettings({setting::layer, setting::query, setting::fusion, setting::discard}),
                   .mainControls = {setting::layer, setting::look, setting::opacity},
                   .axis = layerRangeAxis(),
                   .onWebPage = Info::OnWebPage::Rollout,
                   .needs = Needs::Attention})
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        Selection at = View::defaults(access, run, spec);
        at.hidesHighNorm = run->shape().poolsByAttention(); // They would be all that there is to see.
        return at;
    }

    Caption caption(const ViewInput& input) const override
    {
        const Selection& at = input.at;
        const Run& run = *input.run;
        const QString query = tokenName(input.queryGeometry(), at.token);
        const QString layers = at.firstLayer == at.layer
                                   ? QString("layer %1").arg(at.layer + 1)
                                   : QString("layers %1 to %2").arg(at.firstLayer + 1).arg(at.layer + 1);
        const Grid grid = input.queryGeometry().grid();
        const QString ofGrid =
            at.patch && run.shape().hasStages() ? QString(" of %1 × %2").arg(grid.columns).arg(grid.rows) : QString();
        const Phrases subtitle{"from " + query + ofGrid, Phrase{.text = "through " + layers, .brief = layers},
                               QStringList{"", "max of heads", "min of heads"}[int(input.spec.fusion)],
                               input.spec.discard > 0 ? QString("%1% discarded").arg(100 * input.spec.discard) : ""};
        const auto top = run.predictions(1);
        QString shows = "Bright patches pass the most attention to " + (at.patch ? "the outlined patch" : query);
        if (at.token == readOutToken(run.shape()) && !top.empty())
            shows += ", which the model reads to make its prediction";
        return {"Attention rollout", subtitle, shows + '.',
                top.empty() ? "Attention shows what is mixed together; it does not prove what the model uses."
                : run.shape().scoring != Scoring::Softmax
                    ? "The map is the same for every output, so it does not prove why any of them has its value."
                    : "The map is the same for every class, so it does not prove why the model chose its answer."};
    }

    Map map(const ViewInput& input) const override
    {
        const Selection& at = input.at;
        PatchMap values = rolloutOf(input.access, input.run, at.token,
                                    {at.firstLayer, at.layer, input.spec.fusion, input.spec.discard});
        if (at.hidesHighNorm)
            values.hidden = analyses::highNorm(input, at.firstLayer, at.layer);
        const bool stays = at.token >= 0 && !at.patch;
        return {values, Look::Heat, "Share of the rollout",
                (stays ? "stays on " : "goes to ") + prefixName(input.geometry().prefix)};
    }
};

} // namespace

const View& rolloutView()
{
    static const RolloutView view;
    return view;
}

} // namespace vitrine
