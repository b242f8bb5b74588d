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

const std::vector<Tab>& tabs()
{
    // A page shows its tabs in this order, and has at most five.
    // clang-format off
    static const std::vector<Tab> table{
        &rolloutView(),
        &attentionView(),
        &reachView(),
        VIEW(patchesView),
        VIEW(predictionsView),

        &headsView(),
        VIEW(atlasView),
        VIEW(matrixView),
        VIEW(headPhotosView),

        {"Map", "Method", {{&wordMapView(), "Word map"}, {&relevanceView(), "Relevance"},
                           {&gradCamView(), "Grad-CAM"}, {&voteMapView(), "Vote map"}}},
        &deletionView(),
        VIEW(votesView),
        {"Layers", "Read out", {{VIEW(lensView), "Lens"}, {VIEW(probeView), "Probe"}}},

        &experimentView(),
        VIEW(strengthView),
        VIEW(reconstructionView),
        VIEW(layerSweepView),
        VIEW(headSweepView),

        {"Weights", "Show", {{VIEW(modelCardView), "Model card"}, {VIEW(filtersView), "Filters"},
                             {&trainingView(), "Training"}}},
        {"Positions", "Patches", {{VIEW(positionSimilarityView), "One"}, {&positionGridView(), "All"}}},
        {"Depth", "Measure", {{VIEW(distanceView), "Distance"}, {VIEW(tokenNormsView), "Norms"}}},
        {"Colours", "Photos", {{VIEW(featuresView), "This one"}, {VIEW(sharedColoursView), "All open"}}},
        {"Similarity", "Photos", {{VIEW(tokenSimilarityView), "This one"}, {VIEW(matchesView), "Match two"}}},

        &galleryView(),
        VIEW(labelsView),
        VIEW(evidenceView),
        {"Test", "Test", {{&folderTestView(), "Experiment"}, {VIEW(folderStrengthView), "Strength"},
                          {VIEW(mapTestsView), "Maps"}}},
        &neuronsView(),
    };
    // clang-format on
    return table;
}

const std::vector<const View*>& views()
{
    static const std::vector<const View*> table = [] {
        std::vector<const View*> all;
        for (const Tab& tab : tabs())
            std::ranges::transform(tab.variants, std::back_inserter(all), &Tab::Variant::view);
        all.insert(all.end(), {&ownMapView(), &architectureView(), VIEW(textView)});
        std::ranges::copy(tour::stopViews(), std::back_inserter(all));
        return all;
    }();
    return table;
}

#undef VIEW

std::vector<const View*> viewsOn(Page page)
{
    std::vector<const View*> chosen = views();
    std::erase_if(chosen, [&](const View* view) { return view->info().page != page; });
    return chosen;
}

const Tab* tabOf(const View* view)
{
    const auto found = std::ranges::find_if(
        tabs(), [&](const Tab& tab) { return std::ranges::count(tab.variants, view, &Tab::Variant::view) > 0; });
    return found == tabs().end() ? nullptr : &*found;
}

const View* Tab::viewFor(const LoadedModel& model) const
{
    const auto found = std::ranges::find_if(variants, [&](const Variant& each) { return each.view->suits(model); });
    return found == variants.end() ? nullptr : found->view;
}

Caption Caption::retitled(const QString& usersTitle) const
{
    Caption caption = *this;
    if (!usersTitle.isEmpty())
        caption.title = usersTitle;
    if (caption.title != title && !subtitle.isEmpty())
        caption.subtitle = {title, subtitle};
    return caption;
}

bool View::ignores(const Setting& setting) const
{
    return setting.group == Setting::Group::Figure && !(setting.scope & Setting::ForEveryView) && !accepts(setting);
}

void View::requireSuits(const LoadedModel& model) const
{
    if (const auto error = lacksDesign(model, m_info.needs))
        throw Error(*error);
    if (const auto error = m_info.unsuitable ? m_info.unsuitable(model) : std::nullopt)
        throw Error(*error);
}

RunSpec View::baseRun(RunSpec spec) const
{
    if (m_info.ignoresExperiments)
        spec.setExperiments({});
    return spec;
}

int View::defaultLayer(const ModelShape& shape) const
{
    return shape.hasStages() && m_info.opensMidway ? (shape.layers - 1) / 2 : shape.layers - 1;
}

Selection View::defaults(CacheAccess&, const std::shared_ptr<const Run>& run, const FigureSpec&) const
{
    return {.layer = defaultLayer(run->shape()),
            .token = readOutToken(run->shape()),
            .place = run->shape().hasStages() && m_info.opensMidway ? std::optional(nearTheMiddle) : std::nullopt};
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
    if (!shape.hasAttention())
        return reachView();
    return suitsLastLayer(shape) || shape.hasStages() ? attentionView() : rolloutView();
}

const View* namedView(const FigureSpec& spec)
{
    return spec.view.isEmpty() ? nullptr : &viewNamed(spec.view);
}

bool showsFolder(const FigureSpec& spec)
{
    return !spec.view.isEmpty() && viewNamed(spec.view).info().page == Page::Folder;
}

const View& viewOf(Method method)
{
    return *std::array{&relevanceView(), &gradCamView(), &rolloutView(), &voteMapView()}.at(int(method));
}

bool namesClass(const View& view, const FigureSpec& spec)
{
    return view.accepts(setting::classNames) && (view.info().page != Page::Heads || spec.classCount() > 0);
}

const View& openingView(Page page, const LoadedModel* model)
{
    if (page != Page::Explain)
        return *viewsOn(page).front();
    if (model && model->words)
        return wordMapView();
    // Swin's relevance is nearly flat, and brightest in the corners.
    const bool isSwin = model && model->model->shape.hasStages() && model->model->shape.hasAttention();
    return isSwin ? voteMapView() : relevanceView();
}

bool suitsLastLayer(const ModelShape& shape)
{
    return (shape.classes == 0 && !shape.takesWords() && shape.hasAttention()) || shape.isSelfDistilled;
}

} // namespace vitrine
