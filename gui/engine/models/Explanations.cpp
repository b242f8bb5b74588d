#include "gui/engine/models/Explanations.h"

#include "core/analysis/Attention.h"
#include "core/analysis/Explanation.h"
#include "core/analysis/Scratch.h"
#include "core/model/Backward.h"

namespace vitrine {
std::size_t bytesOf(const Gradients& gradients)
{
    return totalBytes(gradients.weightedAttention, gradients.lastNorm, gradients.lastNormGradient);
}

PatchMap rolloutOf(Inquiry& inquiry, const std::shared_ptr<const Run>& run, int token, const RolloutOptions& options)
{
    return *inquiry.need(cacheKey("rollout", run->key, token, options.firstLayer, options.lastLayer,
                                  int(options.fusion), options.discard),
                         [=](Inquiry& waiting) { return rollout(*run->trace, token, options, waiting.progress()); });
}

PatchMap explain(Inquiry& inquiry, const std::shared_ptr<const Run>& run, Method method, int classIndex, int token)
{
    if (method == Method::Rollout)
        return rolloutOf(inquiry, run, token, {.lastLayer = run->shape().layers - 1});
    const auto gradients = inquiry.need(cacheKey("gradients", run->readOutKey, classIndex), [=](Inquiry& waiting) {
        return backward(*run->model->model, *run->trace, classIndex, waiting.progress());
    });
    return *inquiry.now(cacheKey("class map", run->readOutKey, classIndex, int(method), token), [&](Inquiry&) {
        return method == Method::GradCam ? gradCam(*gradients, run->geometry)
                                         : relevance(*gradients, run->geometry, token);
    });
}

PatchSet scratchOf(Inquiry& inquiry, const Run& run, int firstLayer, int lastLayer)
{
    return *inquiry.now(cacheKey("scratch", run.key, firstLayer, lastLayer),
                        [&](Inquiry&) { return scratchPatches(*run.trace, firstLayer, lastLayer); });
}

std::vector<int> randomOrder(const Run& run)
{
    return seededOrder(run.geometry.grid().count(), 1);
}

std::optional<float> probabilityWithout(Inquiry& inquiry, const std::shared_ptr<const Run>& run,
                                        const PatchSet& missing, int classIndex)
{
    QString bits;
    for (const bool isMissing : missing)
        bits += isMissing ? '1' : '0';
    if (!bits.contains('1'))
        return run->probabilities[classIndex];
    const auto all = inquiry.want(cacheKey("without", run->readOutKey, bits), [=](Inquiry& waiting) {
        return softmax(logitsWithout(*run->model->model, *run->trace, missing, {waiting.progress().stop}));
    });
    return all ? std::optional((*all)[classIndex]) : std::nullopt;
}

std::optional<float> probabilitySilencing(Inquiry& inquiry, const std::shared_ptr<const Run>& run, int layer,
                                          std::optional<int> head, int classIndex)
{
    const auto all =
        inquiry.want(cacheKey("silencing", run->readOutKey, layer, head.value_or(-1)), [=](Inquiry& waiting) {
            const Model& model = *run->model->model;
            const Progress quiet{waiting.progress().stop}; // Progress is told by the point, not by the layer.
            return softmax(head ? logitsMuting(model, *run->trace, {layer, *head}, quiet)
                                : logitsSkipping(model, *run->trace, layer, quiet));
        });
    return all ? std::optional((*all)[classIndex]) : std::nullopt;
}

} // namespace vitrine
