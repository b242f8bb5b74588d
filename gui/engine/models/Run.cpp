#include "gui/engine/models/Run.h"

#include "core/analysis/Attention.h"
#include "core/model/Cost.h"
#include "core/model/Trace.h"
#include "gui/engine/PhotoChanges.h"
#include "gui/engine/video/Smoothing.h"
#include "gui/scene/Setting.h"

#include <cmath>

namespace vitrine {
namespace {

InputGeometry geometryOf(const Model& model, Size photo, Size input)
{
    return model.shape.planInput(photo, model.recipe, input);
}

} // namespace

QString traceSettingsKey(const LoadedModel& model, const RunSpec& spec)
{
    QString key;
    for (const Setting& each : settings())
        if (each.group == Setting::Group::Experiment)
            key += cacheKey(each.get({spec}).replace('\n', ' '));
    if (spec.distortions[Distortion::Adversarial] > 0) // The step depends on the head.
        key += model.readOutKey;
    return key + cacheKey(spec.inputSize.size.width, spec.inputSize.size.height, spec.inputSize.keepShape, model.key);
}

void checkRunSettings(const ModelShape& shape, const RunSpec& spec)
{
    checkExperiments(spec.experiments, shape);
    checkInputSize(shape, chosenInputSize(shape, spec.inputSize, {1, 1}));
}

std::optional<PlannedRun> tryPlanRun(CacheAccess& access, const RunSpec& spec)
{
    auto photo = tryGetAnsweredPhoto(access, spec.photo, spec.photoOptions());
    const auto changes = tryGetPhotoChanges(access, spec);
    const auto model = tryGetModel(access, spec);
    if (!photo || !changes || !model)
        return {};
    if (spec.changesPhoto()) {
        const QString changed = cacheKey("changed", photo->key, changes->key());
        photo = access.compute(changed, [&](CacheAccess&) { return Photo{changed, changes->applyTo(photo->pixels)}; });
    }

    const auto labels = labelsOf(access, *model, spec.labels);
    const Size photoSize{photo->pixels.width(), photo->pixels.height()};
    RunSpec sized = spec; // Two ways to name one size share a Trace.
    sized.inputSize = {chosenInputSize(model->shape, spec.inputSize, photoSize)};
    const QString key = cacheKey(photo->key, traceSettingsKey(*model, sized));
    const InputGeometry geometry = *access.compute(key, [&](CacheAccess&) {
        if (!access.cache().find<Trace>(key)) // A run that has been made needs no more memory.
            checkInputSize(model->shape, sized.inputSize.size);
        const InputGeometry planned = geometryOf(*model->model, photoSize, sized.inputSize.size);
        checkExperiments(spec.experiments, model->shape);
        checkExperiments(spec.experiments, planned.grid());
        return planned;
    });
    PlannedRun run{key, key + model->readOutKey, spec, model, photo, labels, geometry};
    if (!spec.distortions.any())
        return run;
    run.distorted = access.tryGet(cacheKey("distorted", key), [=](CacheAccess& waiting) {
        const Model& weights = *model->model;
        return DistortedInput{
            distort(weights, modelInput(weights, photo->pixels, spec.inputSize), spec.distortions, waiting.progress()),
            weights.recipe};
    });
    return run.distorted ? std::optional(run) : std::nullopt;
}

std::shared_ptr<const Run> tryGetRun(CacheAccess& access, const RunSpec& spec, bool expectsGradients)
{
    const auto planned = tryPlanRun(access, spec);
    if (!planned)
        return {};
    Run run{*planned};
    run.trace = access.tryGet(run.key, [planned, expectsGradients](CacheAccess& waiting) {
        const LoadedModel& model = planned->model->checkpoint ? *planned->model->checkpoint : *planned->model;
        return Trace(*model.model,
                     planned->distorted ? planned->distorted->input
                                        : modelInput(*model.model, planned->photo->pixels, planned->spec.inputSize),
                     {.experiments = planned->spec.experiments, .keepForBackward = expectsGradients},
                     waiting.progress());
    });
    if (!run.trace)
        return {};
    run.logits = *access.compute(cacheKey("logits", run.readOutKey), [&](CacheAccess&) {
        const Vector values = run.model->model->readout.classify(run.trace->output().features);
        return std::vector<float>(values.begin(), values.end());
    });
    run.scores = scoresOf(run.logits, run.shape().scoring);
    if (const auto& smoothing = access.smoothing(); smoothing && !run.isRaw())
        run.smoothed =
            smoothing->predictions(cacheKey(spec.photo.name, traceSettingsKey(*run.model, spec), run.model->readOutKey),
                                   run.scores, *run.labels);
    return std::make_shared<const Run>(std::move(run));
}

Size chosenInputSize(const ModelShape& shape, const InputSize& choice, Size photo)
{
    const Size size = choice.size == Size() ? shape.inputSize : choice.size;
    if (!choice.keepShape)
        return size;
    const double patches = std::max(1.0, double(size.width) * size.height / (shape.tileSize() * shape.tileSize()));
    const double columns = std::clamp(std::sqrt(patches * photo.width / photo.height), 1.0, patches);
    return {int(std::lround(columns)) * shape.tileSize(), int(std::lround(patches / columns)) * shape.tileSize()};
}

InputGeometry inputGeometry(const Model& model, Size photo, const InputSize& choice)
{
    return geometryOf(model, photo, chosenInputSize(model.shape, choice, photo));
}

int readOutToken(const ModelShape& shape)
{
    return shape.readsMean || !shape.prefix.classToken ? meanOfPatches : 0;
}

ModelInput modelInput(const Model& model, const QImage& pixels, const InputSize& choice)
{
    const Size photo{pixels.width(), pixels.height()};
    const Size size = chosenInputSize(model.shape, choice, photo);
    checkInputSize(model.shape, size);
    return preprocess({pixels.constBits(), photo, pixels.bytesPerLine()}, model.recipe, geometryOf(model, photo, size));
}

} // namespace vitrine
