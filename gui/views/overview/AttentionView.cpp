#include "gui/views/Analyses.h"
#include "gui/views/HeadWords.h"
#include "gui/views/MapView.h"
#include "gui/views/parts/Pointer.h"

namespace vitrine {
namespace {

class AttentionView : public MapView {
public:
    AttentionView()
        : MapView({.name = "attention",
                   .label = "One layer",
                   .page = Page::Overview,
                   .settings = mapSettings(
                       {setting::layer, setting::head, setting::query, setting::fusion, setting::direction}),
                   .mainControls = {setting::head, setting::look, setting::opacity},
                   .axis = layerAndPoolAxis(),
                   .onWebPage = Info::OnWebPage::Attention,
                   .columnTitle = "Attention",
                   .needs = Needs::Attention,
                   .opensMidway = true})
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        Selection at = View::defaults(access, run, spec);
        at.hidesHighNorm = true;
        return at;
    }

    QString whyUnavailable(const ViewInput& input) const override { return silence(input, !input.at.head); }

    Caption caption(const ViewInput& input) const override
    {
        const Selection& at = input.at;
        const QString heads = at.head ? QString("head %1").arg(*at.head + 1)
                                      : QStringList{"mean", "max", "min"}[int(input.spec.fusion)] + " of heads";
        return {"Attention",
                {layerPhrase(input), gridPhrase(input), heads, queryPhrase(input)},
                "In this one layer, " + readingClause(input) + '.' + windowsSentence(input),
                attentionCaveat};
    }

    Map map(const ViewInput& input) const override
    {
        const QString prefix = prefixName(input.geometry().prefix);
        return {analyses::attention(input, input.at.layer, input.at.head),
                input.at.head || input.run->shape().hasStages() ? Look::Auto : Look::Heat,
                capitalised(attentionLabel(input)), (looksAt(input) ? "goes to " : "is given by ") + prefix};
    }
};

} // namespace

const View& attentionView()
{
    static const AttentionView view;
    return view;
}

} // namespace vitrine
