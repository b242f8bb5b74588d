#pragma once

#include "core/analysis/PatchMap.h"
#include "core/base/Matrix.h"
#include "core/base/Progress.h"
#include "core/model/Experiments.h"

namespace vitrine {

struct Model;
class Trace;

// Deletion and insertion curves, after Petsiuk et al. (2018).

/// A curve has a point at each of the shares 0, 0.1 ... 1.
inline constexpr int curveSteps = 10;

/// The patches that are missing at a step: the first of `order` when deleting, and all but those when inserting.
PatchSet missingPatches(const std::vector<int>& order, int step, bool inserting);

/// [T, D + 3D] each: the first block's input beside its q, k and v. Up to there a token depends on its own patch alone,
/// so every run of a curve takes its rows from these two. Both are empty in a model with convolutions or stages.
struct FirstRows {
    Matrix photo;
    Matrix blank;
};
FirstRows firstRowsOf(const Model& model, const Trace& trace);

/// The logits if those places of the trace's own input were blank, under the rest of its experiments.
std::vector<float> logitsWithout(const Model& model, const Trace& trace, const FirstRows& first,
                                 const PatchSet& missing, const Progress& progress = {});

/// Returns the logits if one more layer were skipped. The layers before it are not run again.
std::vector<float> logitsSkipping(const Model& model, const Trace& trace, int layer, const Progress& progress = {});

/// [T · D]: a layer's heads side by side, before the projection. Muting changes nothing up to there, so a sweep
/// computes this once a layer, and gives it to logitsMuting.
std::vector<float> joinedHeadsOf(const Model& model, const Trace& trace, int layer, const Progress& progress = {});
/// Returns the logits if one more head were muted. Its block is run from the projection on.
std::vector<float> logitsMuting(const Model& model, const Trace& trace, HeadId head, std::vector<float> joinedHeads,
                                const Progress& progress = {});

/// By trapezoids, for points spread evenly from 0 to 1.
double areaUnder(const std::vector<float>& curve);

} // namespace vitrine
