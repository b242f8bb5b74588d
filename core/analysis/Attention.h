#pragma once

#include "core/analysis/Fusion.h"
#include "core/analysis/PatchMap.h"
#include "core/base/Progress.h"

namespace vitrine {

class Trace;

// A query is a token's index or meanOfPatches. Layers count from 0. A head that is muted, or whose layer is skipped,
// passes nothing on: its own map is 0, and it is left out of fusion and rollout. In Swin, a query and a map are on
// their layer's grid, and rollout goes from the last layer's grid to the first.

PatchMap headMap(const Trace& trace, HeadId head, int query, Direction direction = Direction::LooksAt);

PatchMap fusedMap(const Trace& trace, int layer, Fusion fusion, int query, Direction direction = Direction::LooksAt);

/// What the pooling query looks at, in one head or in all of them fused. Only for a model that pools by attention.
PatchMap poolingMap(const Trace& trace, int head);
PatchMap poolingMap(const Trace& trace, Fusion fusion);

/// [T, T], row by row.
std::vector<float> attentionMatrix(const Trace& trace, HeadId head);

struct RolloutOptions {
    int firstLayer = 0;
    int lastLayer = 0;
    Fusion fusion = Fusion::Mean;
    double discard = 0; ///< The share of each row, its smallest entries, that is set to 0.
};

/// Attention rollout (Abnar and Zuidema 2020).
PatchMap rollout(const Trace& trace, int query, const RolloutOptions& options, const Progress& progress = {});

/// The highest patch in the central part of the grid: 8 x 8 of 14 x 14.
Patch centralPeak(const PatchMap& map);

} // namespace vitrine
