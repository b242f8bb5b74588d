#pragma once

#include "core/analysis/Attention.h"
#include "core/analysis/Faithfulness.h"
#include "gui/engine/models/Run.h"

// Results that need more passes through the model, cached with their run.
namespace vitrine {

/// May throw Pending.
PatchMap rolloutOf(CacheAccess& access, const std::shared_ptr<const Run>& run, int token,
                   const RolloutOptions& options);

/// The map that a method gives for a class, from `token`. Rollout is through all layers. May throw Pending.
PatchMap explain(CacheAccess& access, const std::shared_ptr<const Run>& run, Method method, int classIndex, int token);

/// The union over the inputs of those layers' blocks.
PatchSet highNormPatchesOf(CacheAccess& access, const Run& run, int firstLayer, int lastLayer);

/// The baseline of the deletion test. Each photo has its own, or a cue that has a fixed place would never average out.
std::vector<int> randomOrder(CacheAccess& access, const Run& run);

// A class's score after one more change. Nothing if deferred.
std::optional<float> scoreWithout(CacheAccess& access, const std::shared_ptr<const Run>& run, const PatchSet& missing,
                                  int classIndex);
/// Without a head, the layer is skipped.
std::optional<float> scoreSilencing(CacheAccess& access, const std::shared_ptr<const Run>& run, int layer,
                                    std::optional<int> head, int classIndex);

} // namespace vitrine
