#include "gui/views/Analyses.h"

#include "core/model/Trace.h"
#include "gui/draw/InputImage.h"
#include "gui/engine/models/Explanations.h"
#include "gui/engine/models/RunVotes.h"

namespace vitrine::analyses {

QString whyMethodFails(const ViewInput& input)
{
    const LoadedModel& model = *input.run->model;
    for (const Method method : input.spec.methods)
        if (const auto error = lacksMethod(model, model.shape.classes > 0 ? method : Method::Rollout))
            return QString::fromStdString(error->cause());
    return {};
}

PatchMap explanation(const ViewInput& input, Method method, int classIndex)
{
    PatchMap map = explain(input.access, input.run, method, classIndex, input.at.token);
    if (input.spec.highNorm == HighNorm::Auto ? hidesHighNorm(method) : input.at.hidesHighNorm)
        map.hidden = highNorm(input, 0, input.run->shape().layers - 1);
    return map;
}

PatchMap attention(const ViewInput& input, int layer, std::optional<int> head)
{
    if (input.at.isPool) {
        PatchMap pooled = head ? poolingMap(input.trace(), *head) : poolingMap(input.trace(), input.spec.fusion);
        if (input.at.hidesHighNorm)
            pooled.hidden = selectedHighNorm(input);
        return pooled;
    }
    const auto compute = [=, run = input.run, token = input.at.token, spec = input.spec](CacheAccess&) {
        return head ? headMap(*run->trace, {layer, *head}, token, spec.direction)
                    : fusedMap(*run->trace, layer, spec.fusion, token, spec.direction);
    };
    // One token's row is quick. The mean of all rows reads whole matrices.
    PatchMap map;
    if (input.at.token != meanOfPatches) {
        map = compute(input.access);
    } else {
        const FigureSpec& spec = input.spec;
        map = *input.access.require(
            cacheKey("mean row", input.run->key, layer, head.value_or(-1), int(spec.fusion), int(spec.direction)),
            compute);
    }
    if (input.at.hidesHighNorm)
        map.hidden = highNorm(input, layer, layer);
    return map;
}

PatchSet highNorm(const ViewInput& input, int firstLayer, int lastLayer)
{
    return highNormPatchesOf(input.access, *input.run, firstLayer, lastLayer);
}

PatchSet selectedHighNorm(const ViewInput& input)
{
    // High-norm tokens of any layer draw the pooling's attention, though their norms are often ordinary again by then.
    return highNorm(input, input.at.isPool ? 0 : input.at.layer, input.at.layer);
}

std::vector<HeadStatistics> statistics(const ViewInput& input, int layer)
{
    return *input.access.require(cacheKey("statistics", input.run->key, layer),
                                 [run = input.run, layer](CacheAccess&) { return headStatistics(*run->trace, layer); });
}

QImage inputImage(const ViewInput& input)
{
    return *input.access.compute(cacheKey("input", input.run->key), [&](CacheAccess&) {
        return imageOfPixels(input.trace().input().pixels, input.run->model->model->recipe);
    });
}

Selection headDefaults(CacheAccess& access, const std::shared_ptr<const Run>& run, const FigureSpec& spec)
{
    const ModelShape& shape = run->shape();
    Selection at{.layer = shape.layers - 1, .head = 0, .token = readOutToken(shape), .hidesHighNorm = true};
    if (suitsLastLayer(shape) && at.token != meanOfPatches)
        return at;
    at.layer = std::max(0, shape.layers / 3 - 1);
    if (spec.query.kind == Query::Kind::Auto)
        at.token = run->geometry.token(centralPeak(rolloutOf(access, run, at.token, {.lastLayer = shape.layers - 1})));
    return at;
}

} // namespace vitrine::analyses
