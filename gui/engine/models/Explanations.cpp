#include "gui/engine/models/Explanations.h"

#include "core/analysis/Attention.h"
#include "core/analysis/Explanation.h"
#include "core/analysis/HighNorm.h"
#include "core/model/Backward.h"
#include "gui/engine/models/RunVotes.h"
#include "gui/io/photos/PhotoReader.h"
#include <QtEndian>

namespace vitrine {
namespace {

bool missesAny(const PatchSet& missing)
{
    return std::ranges::count(missing, true) > 0;
}

QString keyWithout(const Run& run, const PatchSet& missing)
{
    QString bits;
    for (const bool isMissing : missing)
        bits += isMissing ? '1' : '0';
    return cacheKey("without", run.readOutKey, bits);
}

} // namespace

std::size_t bytesOf(const Gradients& gradients)
{
    return totalBytes(gradients.weightedAttention, gradients.lastNorm, gradients.lastNormGradient);
}

std::size_t bytesOf(const FirstRows& rows)
{
    return totalBytes(rows.photo, rows.blank);
}

PatchMap rolloutOf(CacheAccess& access, const std::shared_ptr<const Run>& run, int token, const RolloutOptions& options)
{
    return *access.require(
        cacheKey("rollout", run->key, token, options.firstLayer, options.lastLayer, int(options.fusion),
                 options.discard),
        [=](CacheAccess& waiting) { return rollout(*run->trace, token, options, waiting.progress()); });
}

std::optional<Error> lacksMethod(const LoadedModel& model, Method method)
{
    if (method == Method::Votes)
        return model.shape.classes > 0 ? lacksVoteMap(model) : std::nullopt;
    return lacksDesign(model, method == Method::GradCam ? Needs::Nothing : Needs::Attention);
}

Method experimentMethod(const LoadedModel& model)
{
    if (!model.shape.hasAttention())
        return Method::GradCam;
    // Swin's rollout shows only edges.
    return model.shape.hasStages() && model.shape.classes > 0 && !lacksVoteMap(model) ? Method::Votes : Method::Rollout;
}

PatchMap explain(CacheAccess& access, const std::shared_ptr<const Run>& run, Method method, int classIndex, int token)
{
    if (const auto error = lacksMethod(*run->model, method))
        throw Error(*error);
    if (method == Method::Votes && run->shape().hasStages())
        return votesOfPlaces(*run->model->model, *run->trace, classIndex);
    if (method == Method::Rollout)
        return rolloutOf(access, run, token, {.lastLayer = run->shape().layers - 1});
    if (method == Method::Votes)
        return votesOf(access, run, classIndex)->mapOfLayers(0, run->shape().layers - 1);
    const auto gradients =
        access.require(cacheKey("gradients", run->readOutKey, classIndex), [=](CacheAccess& waiting) {
            return backward(*run->model->model, *run->trace, classIndex, waiting.progress());
        });
    return *access.compute(cacheKey("class map", run->readOutKey, classIndex, int(method), token), [&](CacheAccess&) {
        return method == Method::GradCam ? gradCam(*gradients, run->geometry)
                                         : relevance(*gradients, run->geometry, token);
    });
}

PatchMap usualExplanation(CacheAccess& access, const std::shared_ptr<const Run>& run, Method method, int classIndex)
{
    PatchMap map = explain(access, run, method, classIndex, readOutToken(run->shape()));
    if (hidesHighNorm(method))
        map.hidden = highNormPatchesOf(access, *run, 0, run->shape().layers - 1);
    return map;
}

PatchSet highNormPatchesOf(CacheAccess& access, const Run& run, int firstLayer, int lastLayer)
{
    return *access.compute(cacheKey("scratch", run.key, firstLayer, lastLayer),
                           [&](CacheAccess&) { return highNormPatches(*run.trace, firstLayer, lastLayer); });
}

std::vector<int> deletionOrder(CacheAccess& access, const Run& run, const PatchMap& map)
{
    const std::vector<float> values = onPatchesOf(run.geometry, map).shown();
    std::vector<int> order = randomOrder(access, run);
    std::ranges::stable_sort(order, [&](int a, int b) { return values[a] > values[b]; });
    return order;
}

std::vector<int> randomOrder(CacheAccess& access, const Run& run)
{
    const auto digest = access.compute(cacheKey("digest", run.photo->key),
                                       [&](CacheAccess&) { return digestOfPixels(run.photo->pixels); });
    return seededOrder(run.geometry.grid().count(), qFromBigEndian<quint32>(digest->constData()));
}

std::vector<PatchOrder> patchOrdersOf(const LoadedModel& model)
{
    std::vector<PatchOrder> orders{Method::Relevance, Method::GradCam, Method::Rollout, std::nullopt, Method::Votes};
    std::erase_if(orders, [&](PatchOrder order) { return order && lacksMethod(model, *order); });
    return orders;
}

std::vector<float> deletionCurve(CacheAccess& access, const std::shared_ptr<const Run>& run, PatchOrder order,
                                 int classIndex, bool inserts)
{
    const std::vector<int> patches =
        order ? deletionOrder(access, *run, usualExplanation(access, run, *order, classIndex))
              : randomOrder(access, *run);
    return deletionCurve(access, run, patches, classIndex, inserts);
}

std::vector<float> deletionCurve(CacheAccess& access, const std::shared_ptr<const Run>& run,
                                 const std::vector<int>& patches, int classIndex, bool inserts)
{
    std::vector<PatchSet> sets;
    for (int step = 0; step <= curveSteps; ++step)
        sets.push_back(missingPatches(patches, step, inserts));
    std::vector<float> curve;
    for (const std::optional<float> score : scoresWithout(access, run, sets, classIndex))
        curve.push_back(score.value_or(0));
    return curve;
}

std::vector<std::optional<float>> scoresWithout(CacheAccess& access, const std::shared_ptr<const Run>& run,
                                                const std::vector<PatchSet>& sets, int classIndex)
{
    std::vector<PatchSet> changed;
    std::ranges::copy_if(sets, std::back_inserter(changed), missesAny);
    QStringList keys;
    for (const PatchSet& missing : changed)
        keys << keyWithout(*run, missing);
    const auto first = access.require(cacheKey("first rows", run->key),
                                      [run](CacheAccess&) { return firstRowsOf(*run->model->model, *run->trace); });
    // A run on each thread is faster than shared runs. But each takes its own memory, and none can give way.
    const Size size = run->geometry.input;
    const bool takesTurns = size.width * size.height > 512 * 512 || currentPriority() == Priority::Background;
    const auto known = access.tryGetEach(keys, takesTurns ? 1 : threadCount(), [=](int i, const Progress& progress) {
        return scoresOf(logitsWithout(*run->model->model, *run->trace, *first, changed[i], progress),
                        run->shape().scoring);
    });

    std::vector<std::optional<float>> scores;
    auto next = known.begin();
    for (const PatchSet& missing : sets) {
        const std::vector<float>* all = missesAny(missing) ? (next++)->get() : &run->scores;
        scores.push_back(all ? std::optional((*all)[classIndex]) : std::nullopt);
    }
    return scores;
}

std::optional<float> scoreSilencing(CacheAccess& access, const std::shared_ptr<const Run>& run, int layer,
                                    std::optional<int> head, int classIndex)
{
    const auto all =
        access.tryGet(cacheKey("silencing", run->readOutKey, layer, head.value_or(-1)), [=](CacheAccess& waiting) {
            const Model& model = *run->model->model;
            const Progress quiet{waiting.progress().stop}; // The progress line counts points, not layers.
            if (!head)
                return scoresOf(logitsSkipping(model, *run->trace, layer, quiet), run->shape().scoring);
            const auto joined = waiting.compute(cacheKey("joined heads", run->key, layer), [&](CacheAccess&) {
                return joinedHeadsOf(model, *run->trace, layer, quiet);
            });
            return scoresOf(logitsMuting(model, *run->trace, {layer, *head}, *joined, quiet), run->shape().scoring);
        });
    return all ? std::optional((*all)[classIndex]) : std::nullopt;
}

} // namespace vitrine
