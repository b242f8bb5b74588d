#pragma once

#include "core/analysis/Attention.h"
#include "core/analysis/Faithfulness.h"
#include "gui/engine/models/Run.h"

// Results that need more passes through the model, cached with their run.
namespace vitrine {

/// May throw Pending.
PatchMap rolloutOf(CacheAccess& access, const std::shared_ptr<const Run>& run, int token,
                   const RolloutOptions& options);

/// Why a model cannot have that method's map, whatever its classes; or nothing.
std::optional<Error> lacksMethod(const LoadedModel& model, Method method);
/// The class map that is shown where the user has chosen none.
inline Method usualMethod(const ModelShape& shape)
{
    return shape.hasAttention() ? Method::Relevance : Method::GradCam;
}
/// Returns the map that an experiment shows where the user has chosen none.
Method experimentMethod(const LoadedModel& model);

/// The map that a method gives for a class, from `token`. Rollout is through all layers. May throw Pending.
PatchMap explain(CacheAccess& access, const std::shared_ptr<const Run>& run, Method method, int classIndex, int token);

/// Whether a method's map hides high-norm patches, unless the user says otherwise.
inline bool hidesHighNorm(Method method)
{
    return method == Method::Relevance;
}
/// The map as it is shown where the user has chosen nothing. May throw Pending.
PatchMap usualExplanation(CacheAccess& access, const std::shared_ptr<const Run>& run, Method method, int classIndex);

/// The union over the inputs of those layers' blocks.
PatchSet highNormPatchesOf(CacheAccess& access, const Run& run, int firstLayer, int lastLayer);

/// The run's patches, from the map's highest to its lowest. Equal ones, such as Grad-CAM's many zeros, come in the
/// random order, or the curve would test their places.
std::vector<int> deletionOrder(CacheAccess& access, const Run& run, const PatchMap& map);
/// The baseline of the deletion test. Each photo has its own, or a cue that has a fixed place would never average out.
std::vector<int> randomOrder(CacheAccess& access, const Run& run);

/// A method's order of the patches; or, with none, the random one.
using PatchOrder = std::optional<Method>;
/// Returns every order that the model has.
std::vector<PatchOrder> patchOrdersOf(const LoadedModel& model);
/// The class's score at each step of deleting or inserting the patches in that order. `access` must wait.
std::vector<float> deletionCurve(CacheAccess& access, const std::shared_ptr<const Run>& run, PatchOrder order,
                                 int classIndex, bool inserts);
std::vector<float> deletionCurve(CacheAccess& access, const std::shared_ptr<const Run>& run,
                                 const std::vector<int>& patches, int classIndex, bool inserts);

// A class's score after one more change. Nothing if deferred.
/// There is one for each set of missing patches. It reports its steps, and may throw Pending.
std::vector<std::optional<float>> scoresWithout(CacheAccess& access, const std::shared_ptr<const Run>& run,
                                                const std::vector<PatchSet>& sets, int classIndex);
/// Without a head, the layer is skipped.
std::optional<float> scoreSilencing(CacheAccess& access, const std::shared_ptr<const Run>& run, int layer,
                                    std::optional<int> head, int classIndex);

} // namespace vitrine
