#include "gui/views/layout/ResolvedScene.h"

#include "gui/draw/Chart.h"
#include "gui/engine/folder/FolderRun.h"
#include "gui/engine/training/TrainedModel.h"
#include "gui/scene/Text.h"
#include "gui/views/View.h"
#include "gui/views/grid/GridLayout.h"
#include "gui/views/grid/GridView.h"
#include "gui/views/layout/Comparison.h"
#include "gui/views/parts/AlteredPhoto.h"

#include <cmath>

namespace vitrine {
namespace {

/// The second run's choices, to match the first's: the same depth, and the same place on the photo.
FigureSpec linkedSpec(const ViewInput& first, const Run& second)
{
    FigureSpec spec = first.spec;
    const int from = first.run->shape().layers;
    const int to = second.shape().layers;
    spec.layer = std::max(1, int(std::lround(double(first.at.layer + 1) * to / from)));
    if (first.at.isPool)
        spec.layer = FigureSpec::poolLayer;
    if (spec.firstLayer != 0)
        spec.firstLayer = first.at.firstLayer * to / from + 1;
    // A class keeps its index only where the other model has the same labels.
    if (first.run->labels->full != second.labels->full)
        spec.classIndices.clear();
    if (first.at.patch && first.run->shape().hasStages() && spec.query.kind == Query::Kind::Place)
        return spec;
    if (first.at.patch)
        spec.query = Query::at(placeOf(first.queryGeometry(), *first.at.patch));
    else if (first.at.token == readOutToken(first.run->shape()))
        spec.query = queryFor(second.geometry, readOutToken(second.shape()));
    return spec;
}

/// The window keeps a page's choices while it shows a view that has no use for them.
FigureSpec relevantTo(const View& view, const FigureSpec& spec)
{
    const Scene defaults;
    Scene scene{.figure = spec};
    for (const Setting& each : settings())
        if (view.ignores(each))
            each.copy(defaults, scene);
    if (!view.spansLayers())
        scene.figure.firstLayer = 0;
    if (scene.figure.layer == FigureSpec::poolLayer && !view.showsPooling())
        scene.figure.layer = FigureSpec::lastLayer;
    return scene.figure;
}

/// A layer, head, query or class that the model lacks is known without a forward pass.
void refuseBeforeRunning(const Scene& scene, CacheAccess& access)
{
    for (const RunSpec& spec : scene.runs())
        tryPlanRun(access, spec);
    const auto planned =
        tryPlanRun(access, scene.figure.view.isEmpty() ? scene.run : viewNamed(scene.figure.view).baseRun(scene.run));
    if (!planned)
        return;
    const View& view = viewFor(scene.figure, planned->shape());
    view.requireSuits(*planned->model);
    // Rollout through the last layer ends with the pooling.
    const bool takesPool = view.showsPooling() || (view.spansLayers() && planned->shape().poolsByAttention());
    if (scene.figure.layer == FigureSpec::poolLayer && view.accepts(setting::layer) && !takesPool)
        throw makeError(Error::Code::Usage, "--layer",
                        "Only SigLIP's heads, attention and rollout have a pooling head.", "Choose a layer.");
    checkChoices(relevantTo(view, scene.figure), *planned, view.defaultLayer(planned->shape()));
}

/// Whatever can be refused without a forward pass is, in every cell, before the first one is run.
void refuseCells(const Scene& scene, CacheAccess& access)
{
    for (const bool runs : {false, true})
        for (const Source& photo : scene.rowPhotos())
            for (const GridColumn& column : scene.figure.columns) {
                const Scene cell = scene.cell(photo, column);
                if (column.isInput())
                    tryPlanRun(access, cell.run);
                else if (runs) [[maybe_unused]]
                    const ResolvedScene resolved(cell, access, OutOfRange::Refuse);
                else
                    refuseBeforeRunning(cell, access);
            }
}

/// Returns the view's caption, with an aside for each way in which its run is not the plain one.
Caption captionOf(const View& view, const ViewInput& input)
{
    Caption caption = view.caption(input);
    Phrases& subtitle = caption.subtitle;
    const Run& run = *input.run;
    const bool isAboutClasses = view.info().page == Page::Explain || view.info().listsClasses ||
                                (view.info().page != Page::Heads && namesClass(view, input.spec));
    if (const QString& prompt = run.spec.prompt; run.model->words && isAboutClasses && prompt != RunSpec().prompt)
        subtitle.addAside(prompt == "{}"          ? "no prompt"
                          : prompt.contains('\n') ? QString("the mean of %1 prompts").arg(prompt.count('\n') + 1)
                                                  : "prompt “" + isolated(prompt) + "”");
    if (run.model->words && run.shape().classes == 1 && run.shape().scoring == Scoring::Softmax)
        subtitle.addAside("a lone word always gets 100%");
    if (const auto& trained = run.model->trained; run.spec.snapshot)
        subtitle.addAside(
            QString("step %1 of %2").arg(countText(trained->snapshot().step), countText(trained->history.steps())));
    if (!view.info().showsWeights)
        subtitle.addAside(experimentPhrases(run.spec));
    if (const Size size = run.geometry.input; size != run.shape().inputSize && !view.info().statesInputSize)
        subtitle.addAside(QString("input %1 × %2").arg(size.width).arg(size.height));
    if (const bool hasScores = !run.smoothed.empty(); input.access.smoothing() && (hasScores || view.isOneMap()))
        subtitle.addAside(!hasScores        ? "scale smoothed"
                          : view.isOneMap() ? "scale and predictions smoothed"
                                            : "predictions smoothed");
    else if (input.run->spec.photo.isVideo() && !input.access.smoothing())
        subtitle.addAside(
            QString("frame %1")
                .arg(std::max(run.photo->frame, run.spec.joinedPhoto.isEmpty() ? 1 : run.spec.photo.frame)));
    return caption;
}

int subtitleSize(int titleSize)
{
    return std::max(13, titleSize * 7 / 10);
}

} // namespace

ResolvedScene::ResolvedScene(const Scene& scene, CacheAccess& access, OutOfRange policy) : kind(scene.kind())
{
    if (kind == SceneKind::Text)
        resolveText(scene, access, policy);
    else if (scene.figure.isGrid())
        resolveGrid(scene, access, policy);
    else if (showsFolder(scene.figure))
        resolveFolder(scene, access, policy);
    else
        resolveSides(scene, access, policy);
}

void ResolvedScene::resolveText(const Scene& scene, CacheAccess& access, OutOfRange policy)
{
    view = namedView(scene.figure);
    const Source& kept = scene.figure.keptFigure;
    const auto picture = tryGetAnsweredPhoto(access, kept.isEmpty() ? scene.run.photo : kept, scene.run.photoOptions());
    if (!picture)
        throw Pending();
    inputs.push_back({.access = access, .spec = relevantTo(*view, scene.figure), .picture = picture});
    whyUnavailable = view->whyUnavailable(inputs[0]);
    if (!whyUnavailable.isEmpty() && policy == OutOfRange::Refuse)
        throw makeError(Error::Code::Usage, {}, whyUnavailable, "Change the slide's text.");
}

void ResolvedScene::resolveGrid(const Scene& scene, CacheAccess& access, OutOfRange policy)
{
    checkGrid(scene);
    if (policy == OutOfRange::Refuse)
        refuseCells(scene, access);
    const auto run = tryGetRun(access, scene.run);
    if (!run)
        throw Pending();
    view = &gridView();
    const FigureSpec spec = relevantTo(*view, scene.figure);
    inputs.push_back(
        {access, run, spec, applyChoices(view->defaults(access, run, spec), spec, *run, policy), scene.run});
}

void ResolvedScene::resolveFolder(Scene scene, CacheAccess& access, OutOfRange policy)
{
    scene.run = withFolderWords(access, scene.figure, scene.run);
    folder = folderOf(access, scene.figure);
    resolveSides(scene, access, policy);
}

void ResolvedScene::resolveSides(const Scene& scene, CacheAccess& access, OutOfRange policy)
{
    if (policy == OutOfRange::Refuse)
        refuseBeforeRunning(scene, access);
    std::vector<std::shared_ptr<const Run>> runs;
    Scene compared = scene;
    const View* named = namedView(scene.figure);
    const Source pairedPhoto = named && named->info().pairsPhotos
                                   ? std::exchange(compared.comparePhoto, {}).beside(scene.run.photo)
                                   : Source();
    const std::vector<RunSpec> asked = compared.runs();
    runs.reserve(asked.size());
    for (const RunSpec& spec : asked)
        runs.push_back(tryGetRun(access, named ? named->baseRun(spec) : spec, named && named->info().usesGradients));
    if (std::ranges::count(runs, nullptr) > 0)
        throw Pending();

    // The model that has the fewest views chooses.
    view = &viewFor(scene.figure, (runs.back()->shape().hasAttention() ? runs[0] : runs.back())->shape());
    for (const auto& run : runs) {
        const FigureSpec spec = relevantTo(*view, inputs.empty() ? scene.figure : linkedSpec(inputs[0], *run));
        const Selection at = applyChoices(view->suitsDesignOf(*run->model) ? view->defaults(access, run, spec)
                                                                           : view->View::defaults(access, run, spec),
                                          spec, *run, inputs.empty() ? policy : OutOfRange::Clamp);
        inputs.push_back({access, run, spec, at, asked[inputs.size()], pairedPhoto});
        try {
            view->requireSuits(*run->model);
            if (const QString cause = view->whyUnavailable(inputs.back()); !cause.isEmpty())
                throw makeError(Error::Code::Usage, {}, cause,
                                run->spec.isExperiment() ? "Choose another, or undo the experiment."
                                                         : "Choose another.");
        } catch (const Error& error) {
            if (policy == OutOfRange::Refuse)
                throw;
            const bool onlyOtherSuits = !view->suits(*run->model) && view->suits(*runs.back()->model);
            const std::string remedy = inputs.size() > 1 ? "End the comparison to see this view."
                                       : onlyOtherSuits  ? "Show the other model by itself to see this view."
                                                         : error.remedy();
            whyUnavailable = Error(error.code(), error.subject(), error.cause(), remedy).what();
        }
    }
    if (inputs.size() == 1 && inputs[0].spec.classCount() > 1 && inputs[0].at.classes.size() > 1 && view->isOneMap()) {
        inputs.push_back(inputs[0]);
        std::ranges::reverse(inputs[1].at.classes);
    }
}

Caption ResolvedScene::caption() const
{
    if (!whyUnavailable.isEmpty())
        return {view == &headsView() ? view->page().title : view->info().label, "not available", whyUnavailable};
    if (kind == SceneKind::Text || isGrid()) // A grid's columns name their own experiments and sizes.
        return view->caption(inputs[0]);
    Caption caption = captionOf(*view, inputs[0]);
    if (inputs.size() == 1)
        return caption;
    caption.subtitle = {caption.subtitle.sharedWith(captionOf(*view, inputs[1]).subtitle),
                        view->isOneMap() && inputs[0].spec.sharedScale ? "on one scale" : ""};
    return caption;
}

void ResolvedScene::draw(Figure& figure, const Theme& colours, const QRectF& area, bool hasColourBar, bool isLive,
                         bool hasPredictions) const
{
    const Pane pane{{figure, colours, hasColourBar, isLive}, inputs[0]};
    if (!whyUnavailable.isEmpty())
        drawNotice(pane, area, whyUnavailable);
    else if (isGrid())
        drawGridCells(pane, GridCells(inputs[0]), area, hasPredictions);
    else if (inputs.size() == 1)
        view->draw(pane, area);
    else
        drawComparison(pane, *this, area, hasPredictions);
}

bool ResolvedScene::isGrid() const
{
    return view == &gridView();
}

bool ResolvedScene::suitsPredictionsColumn() const
{
    return inputs.size() == 1 && view->isOnePicture() && inputs[0].run->shape().classes > 0;
}

double ResolvedScene::heightFor(double width, bool hasColourBar, bool hasPredictions) const
{
    if (!whyUnavailable.isEmpty())
        return 160;
    if (isGrid())
        return gridHeight(GridCells(inputs[0]), width, hasColourBar, hasPredictions);
    // The views' own heights are for a narrow column. On wider paper they are laid out as on a slide.
    if (width > 700 && (inputs.size() == 1 || !view->isOneMap()))
        return view->isOnePicture() ? 400 : 500;
    return inputs.size() == 1 ? view->heightFor(inputs[0], width)
                              : comparisonHeight(*this, width, hasColourBar, hasPredictions);
}

double headingWidth(const Caption& caption, int size)
{
    return textWidth(caption.title, {size, {}, QFont::DemiBold}) + 14 +
           textWidth(caption.subtitle.text(), {subtitleSize(size)});
}

double drawHeading(Figure& figure, const Theme& colours, QPointF topLeft, double width, const Caption& caption,
                   int size)
{
    const TextStyle title{size, colours.text, QFont::DemiBold};
    if (caption.isTitleSlide) {
        const TextStyle large{2 * size, colours.text, QFont::DemiBold};
        return size + figure.lines(topLeft + QPointF(0, size), wrapped(caption.title, large, width, 4), large);
    }
    const TextStyle subtitle{subtitleSize(size), colours.muted};
    if (headingWidth(caption, size) > width) {
        const double height = figure.lines(topLeft, wrapped(caption.title, title, width, 2), title);
        return height + figure.lines(topLeft + QPointF(0, height), wrapped(caption.subtitle.text(), subtitle, width, 2),
                                     subtitle);
    }
    const double middle = topLeft.y() + lineHeight(title) / 2;
    const double indent = figure.text({topLeft.x(), middle}, caption.title, title) + 14;
    figure.text({topLeft.x() + indent, middle + 0.36 * (title.size - subtitle.size)}, caption.subtitle.text(),
                subtitle);
    return lineHeight(title);
}

} // namespace vitrine
