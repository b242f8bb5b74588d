#include "gui/scene/Text.h"
#include "gui/views/View.h"
#include "gui/views/grid/GridView.h"
#include "gui/views/tour/Step.h"

namespace vitrine {

// Declares the function that a view's file defines, and calls it.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define VIEW(function)                                                                                                 \
    [] {                                                                                                               \
        extern const View& function();                                                                                 \
        return &function();                                                                                            \
    }()
// NOLINTEND(bugprone-macro-parentheses)

const std::vector<const View*>& views()
{
    static const std::vector<const View*> table = [] {
        // A page offers its views in this order.
        // clang-format off
        std::vector<const View*> all{
            &rolloutView(),
            &attentionView(),
            VIEW(patchesView),
            VIEW(predictionsView),
            &headsView(),
            VIEW(atlasView),
            VIEW(matrixView),
            VIEW(headPhotosView),
            &wordMapView(),
            &deletionView(),
            &relevanceView(),
            &gradCamView(),
            VIEW(votesView),
            &voteMapView(),
            VIEW(lensView),
            VIEW(probeView),
            &experimentView(),
            VIEW(reconstructionView),
            VIEW(layerSweepView),
            VIEW(headSweepView),
            VIEW(modelCardView),
            VIEW(filtersView),
            VIEW(positionSimilarityView),
            VIEW(distanceView),
            &positionGridView(),
            &trainingView(),
            VIEW(featuresView),
            VIEW(tokenSimilarityView),
            VIEW(tokenNormsView),
            VIEW(matchesView),
            VIEW(sharedColoursView),
            &architectureView(),
            VIEW(textView),
        };
        // clang-format on
        std::ranges::copy(tour::stopViews(), std::back_inserter(all));
        return all;
    }();
    return table;
}

#undef VIEW

std::vector<const View*> viewsOn(Page page)
{
    std::vector<const View*> chosen = views();
    std::erase_if(chosen, [&](const View* view) { return view->info().page != page || !view->info().isOffered; });
    return chosen;
}

bool View::ignores(const Setting& setting) const
{
    return setting.group == Setting::Group::Figure && !(setting.scope & Setting::ForEveryView) && !accepts(setting);
}

void View::requireSuits(const LoadedModel& model) const
{
    if (const auto error = m_info.unsuitable ? m_info.unsuitable(model) : std::nullopt)
        throw Error(*error);
}

Selection View::defaults(CacheAccess&, const std::shared_ptr<const Run>& run, const FigureSpec&) const
{
    return {.layer = run->shape().layers - 1, .token = readOutToken(run->shape())};
}

const View& viewNamed(const QString& name)
{
    QStringList names;
    for (const View* view : views()) {
        if (view->info().name == name)
            return *view;
        names << view->info().name;
    }
    throw makeError(Error::Code::Usage, "--view", QString("There is no view “%1”.").arg(name),
                    "Choose one of " + names.join(", ") + '.');
}

const View& viewFor(const FigureSpec& spec, const ModelShape& shape)
{
    if (spec.isGrid())
        return gridView();
    if (const View* named = namedView(spec))
        return *named;
    return suitsLastLayer(shape) ? attentionView() : rolloutView();
}

const View* namedView(const FigureSpec& spec)
{
    return spec.view.isEmpty() ? nullptr : &viewNamed(spec.view);
}

const View& viewOf(Method method)
{
    return *std::array{&relevanceView(), &gradCamView(), &rolloutView(), &voteMapView()}.at(int(method));
}

bool namesClass(const View& view, const FigureSpec& spec)
{
    return view.accepts(setting::classNames) && (view.info().page != Page::Heads || spec.classCount() > 0);
}

const View& openingView(Page page, bool hasWords)
{
    if (page == Page::Explain)
        return hasWords ? wordMapView() : deletionView();
    return *viewsOn(page).front();
}

bool suitsLastLayer(const ModelShape& shape)
{
    return (shape.classes == 0 && !shape.takesWords()) || shape.isSelfDistilled;
}

} // namespace vitrine
