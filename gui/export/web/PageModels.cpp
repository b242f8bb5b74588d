#include "gui/export/web/PageModels.h"

#include "core/model/PackedModel.h"
#include "gui/engine/models/Words.h"
#include "gui/export/web/Slides.h"
#include "gui/export/web/StoredRun.h"
#include "gui/io/Module.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"

namespace vitrine {
namespace {

using PageKind = View::Info::OnWebPage;

/// A page runs a larger photo at this size, so that a phone has room for it and a hand-in stays small.
constexpr int largestPagePhoto = 1024;

QJsonObject storeExperiments(const Experiments& experiments, Grid grid)
{
    QJsonArray masked;
    for (const Patch patch : experiments.masked)
        masked << grid.index(patch);
    QJsonArray muted;
    for (const HeadId head : experiments.mutedHeads)
        muted << QJsonArray{head.layer, head.head};
    return {{"masked", masked},
            {"shuffleSeed", experiments.shuffleSeed ? QJsonValue(qint64(*experiments.shuffleSeed)) : QJsonValue()},
            {"shuffleBlock", experiments.shuffleBlock},
            {"noPositions", experiments.noPositions},
            {"skippedLayers", jsonList(experiments.skippedLayers)},
            {"mutedHeads", muted}};
}

/// Returns the name that the page has for the view which is closest to the Scene's.
QString closestPageView(const Scene& scene, const ViewInput& input, const View& view)
{
    const PageKind kind = view.info().onWebPage;
    const bool followsRelevance =
        kind == PageKind::Experiment && scene.figure.methods == std::vector{Method::Relevance};
    if ((kind == PageKind::Relevance || followsRelevance) && input.run->shape().classes > 0)
        return "relevance";
    if (kind == PageKind::Attention || kind == PageKind::Heads)
        return input.at.head ? "heads" : "attention";
    return kind == PageKind::Photo ? "patches" : "rollout";
}

} // namespace

qint64 pageModelBytes(const ModelShape& shape)
{
    return shape.parameters.total() * 2 * 4 / 3; // Base64 adds a third.
}

void requireBrowserModule()
{
    if (moduleFile("browser.wasm").isEmpty())
        throw makeError(Error::Code::Read, {},
                        "This build of Vitrine lacks the module that runs a model in a web page.",
                        "Run scripts/build-browser-module in Vitrine's source folder.");
}

bool suitsOwnPhotos(const Scene& scene)
{
    const View* view = namedView(scene.figure);
    return scene.kind() == SceneKind::View && !scene.run.changesPhoto() && !scene.run.distortions.any() &&
           scene.run.experiments.mutedUnits.empty() && (!view || view->info().onWebPage != PageKind::Still);
}

Scene inPageModel(Scene scene)
{
    Experiments experiments = scene.run.experiments;
    experiments = {.shuffleSeed = experiments.shuffleSeed, .noPositions = experiments.noPositions};
    scene = withoutModel(scene);
    resetSettings(Setting::ResetWithModel, scene);
    scene.run.model = pageModel;
    scene.run.inputSize = {};
    scene.run.words.clear();
    scene.run.experiments = experiments;
    scene.figure.classNames.clear();
    return scene;
}

int PageModels::indexOf(const Run& run, Attachments& attachments)
{
    const auto module = [&](const char* name) {
        return attachments.addCompressed(readFile(moduleFile(name), 1 << 24));
    };
    if (m_module.isEmpty())
        m_module = {{"plain", module("browser.wasm")},
                    {"relaxed", module("browser-relaxed.wasm")},
                    {"largestPhoto", largestPagePhoto}};
    const LoadedModel& model = *run.model;
    if (!has(model))
        m_weights[model.readOutKey] = attachments.add(QByteArray::fromStdString(packModel(*model.model)));
    const QJsonObject stored{{"weights", m_weights[model.readOutKey]},
                             {"title", (model.checkpoint ? *model.checkpoint : model).title},
                             {"heading", model.classesHeading()},
                             {"labels", jsonList(run.labels->brief)},
                             {"isRaw", run.isRaw()},
                             {"blank", model.blank.name()}};
    if (!m_models.contains(stored))
        m_models << stored;
    return int(std::find(m_models.cbegin(), m_models.cend(), stored) - m_models.cbegin());
}

QJsonObject PageModels::storeSlide(const Scene& scene, bool isExact, CacheAccess& access, Attachments& attachments)
{
    const ResolvedScene asked(scene, access, OutOfRange::Clamp);
    const ViewInput& input = asked.inputs[0];
    const Size size = input.geometry().input;

    // The page words an experiment by itself, so the captions are those of the plain run.
    Scene plain = withSettledWords(scene, *input.run->model);
    plain.run.experiments = {};
    if (plain.run.inputSize.keepShape)
        plain.run.inputSize = {size};
    if (asked.view->info().onWebPage > PageKind::Heads) {
        plain.figure.view = rolloutView().name();
        plain.figure.firstLayer = plain.figure.layer = 0;
    }
    plain.figure.layer = std::max(plain.figure.layer, FigureSpec::lastLayer);
    const ResolvedScene resolved(plain, access, OutOfRange::Clamp);
    const Run& run = *resolved.inputs[0].run;

    const QImage& pixels = run.photo->pixels;
    const bool isLarge = std::max(pixels.width(), pixels.height()) > largestPagePhoto;
    const QImage photo =
        isLarge ? pixels.scaled(largestPagePhoto, largestPagePhoto, Qt::KeepAspectRatio, Qt::SmoothTransformation)
                : pixels;
    Scene handedIn{.run = plain.run};
    handedIn.run.photo = {samples()[0].path()}; // The page puts the reader's in its place.
    for (const Setting& each : SettingList{setting::levels, setting::bands})
        each.copy({}, handedIn);

    const bool choosesClass = scene.figure.classCount() > 0 && !input.at.classes.empty();
    const Caption relevance = run.shape().classes > 0 ? relevanceView().caption(resolved.inputs[0]) : Caption();
    return {{"model", indexOf(run, attachments)},
            {"layout", storeLayout(run)},
            {"live", storeLiveSlide(plain, resolved)},
            {"input", QJsonArray{size.width, size.height}},
            {"photo", attachments.addImage(photo, isLarge)},
            {"view", closestPageView(scene, input, *asked.view)},
            {"classIndex", choosesClass ? input.at.classes[0] : -1},
            {"experiments", storeExperiments(scene.run.experiments, input.geometry().grid())},
            {"isExact", isExact && scene.figure.classCount() < 2 &&
                            (isLiveOnPage(scene, access) || asked.view->info().onWebPage > PageKind::Heads)},
            {"top", scene.sheet.top},
            {"relevance", storeSentences(relevance, {})},
            {"scene", storeHandInScene(handedIn, access, attachments)}};
}

void PageModels::addTo(QJsonObject& page) const
{
    page["models"] = m_models;
    if (!m_module.isEmpty())
        page["module"] = m_module;
}

} // namespace vitrine
