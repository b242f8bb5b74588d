#include "gui/views/Analyses.h"
#include "gui/views/MapView.h"
#include "gui/views/parts/Pointer.h"

namespace vitrine {
namespace {

class ClassMapView : public MapView {
public:
    ClassMapView(Method method, const QString& name, const SettingList& settings)
        : MapView({.name = name,
                   .label = capitalised(methodName(method)),
                   .page = Page::Explain,
                   .settings = mapSettings(settings),
                   .mainControls = {setting::opacity},
                   .unsuitable = lacksClasses,
                   .usesGradients = true,
                   .onWebPage = method == Method::Relevance ? Info::OnWebPage::Relevance : Info::OnWebPage::Still,
                   .needs = method == Method::Relevance ? Needs::Attention : Needs::Nothing}),
          m_method(method)
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        Selection at = View::defaults(access, run, spec);
        at.hidesHighNorm = hidesHighNorm(m_method);
        return at;
    }

    Caption caption(const ViewInput& input) const override
    {
        const bool isRelevance = m_method == Method::Relevance;
        Phrases subtitle = input.spec.classCount() > 1 ? "for two classes" : input.forClassPhrases();
        if (input.at.token != readOutToken(input.run->shape()))
            subtitle = {subtitle, "from " + tokenName(input.queryGeometry(), input.at.token)};
        return {isRelevance ? "Class relevance" : "Grad-CAM", subtitle,
                isRelevance ? "Bright patches have attention that, by its gradient, favours this class."
                            : "Bright patches hold features, late in the model, that raise this class's score.",
                isRelevance ? "It can look the same for every class, and a crossed-out token can be the very cue."
                            : "A gradient describes small changes only, and not what deleting the patches would do."};
    }

    Map map(const ViewInput& input) const override
    {
        return {analyses::explanation(input, m_method, input.at.classes[0]), Look::Heat,
                capitalised(methodName(m_method))};
    }

private:
    Method m_method;
};

} // namespace

const View& relevanceView()
{
    static const ClassMapView view(Method::Relevance, "relevance",
                                   {setting::classNames, setting::classIndices, setting::query});
    return view;
}

const View& gradCamView()
{
    static const ClassMapView view(Method::GradCam, "gradcam", {setting::classNames, setting::classIndices});
    return view;
}

} // namespace vitrine
