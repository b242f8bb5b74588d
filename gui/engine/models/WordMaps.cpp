#include "gui/engine/models/WordMaps.h"

#include "core/analysis/WordMap.h"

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

} // namespace vitrine
