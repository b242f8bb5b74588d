#include "gui/figures/drawing/Pointer.h"
#include "gui/views/Evidence.h"
#include "gui/views/HeadWords.h"
#include "gui/views/MapView.h"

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
                   .axis = layerAxis()})
    {
    }

    Selection defaults(Inquiry& inquiry, const std::shared_ptr<const Run>& run, const FigureSpec& spec) const override
    {
        Selection at = View::defaults(inquiry, run, spec);
        at.hidesScratch = true;
        return at;
    }

    QString obstacle(const Subject& subject) const override { return silence(subject, !subject.at.head); }

    Caption caption(const Subject& subject) const override
    {
        const Selection& at = subject.at;
        const QString heads = at.head ? QString("head %1").arg(*at.head + 1)
                                      : QStringList{"mean", "max", "min"}[int(subject.spec.fusion)] + " of heads";
        return {"Attention", QString("layer %1, %2, %3").arg(at.layer + 1).arg(heads, queryPhrase(subject)),
                "In this one layer, " + readingClause(subject) + '.', attentionCaveat};
    }

    Map map(const Subject& subject) const override
    {
        const QString prefix = prefixName(subject.geometry().prefix);
        return {evidence::attention(subject, subject.at.layer, subject.at.head),
                subject.at.head ? Look::Auto : Look::Heat, capitalised(attentionLabel(subject)),
                (looksAt(subject) ? "goes to " : "is given by ") + prefix};
    }
};

} // namespace

const View& attentionView()
{
    static const AttentionView view;
    return view;
}

} // namespace vitrine
