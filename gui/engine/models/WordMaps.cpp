#include "gui/engine/models/WordMaps.h"

#include "core/analysis/WordMap.h"
#include "core/model/Model.h"

#include <limits>

namespace vitrine {

PatchMap wordMapOf(CacheAccess& access, const std::shared_ptr<const Run>& run, int classIndex)
{
    const auto features = access.require(cacheKey("patch features", run->key), [run](CacheAccess&) {
        return patchFeatures(*run->model->model, *run->trace, run->shape().layers - 1);
    });
    return *access.compute(cacheKey("word map", run->readOutKey, classIndex), [&](CacheAccess&) {
        return wordMap(*run->model->model, *features, run->geometry.grid(), classIndex);
    });
}

std::vector<int> bestWords(const Run& run, int layer, const Progress& progress)
{
    // A logit is the cosine on one scale for all words, so the best logit is the best cosine.
    const Model& model = *run.model->model;
    const Matrix logits = model.readout.classify(patchFeatures(model, *run.trace, layer)).transpose(); // [C, N]
    std::vector<int> best(logits.cols());
    std::vector<float> highest(best.size(), std::numeric_limits<float>::lowest());
    for (int word = 0; word < logits.rows(); ++word) {
        progress.throwIfCancelled();
        const auto row = logits.row(word);
        const PatchMap map = smoothed({run.geometry.grid(), {row.begin(), row.end()}}, wordMapSmoothing);
        for (std::size_t patch = 0; patch < best.size(); ++patch)
            if (map.values[patch] > highest[patch]) {
                highest[patch] = map.values[patch];
                best[patch] = word;
            }
    }
    return best;
}

} // namespace vitrine
