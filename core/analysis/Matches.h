#pragma once

#include "core/analysis/PatchMap.h"
#include "core/base/Progress.h"

// Likeness between the patches of two runs of one model: the cosine between their tokens after a layer, which counts
// from 0. Patches are indexed row by row, each in its own grid.
namespace vitrine {

class Trace;

struct Match {
    int first = 0;  ///< A patch of the first run,
    int second = 0; ///< and one of the second.
    float cosine = 0;
};

/// Each patch's best match in the other run. Of equal ones, it is the earliest.
struct Matches {
    std::vector<Match> ofFirst;  ///< [patches of the first]
    std::vector<Match> ofSecond; ///< [patches of the second]

    /// The pairs that are each other's best, the strongest first.
    std::vector<Match> mutual() const;
};

/// Over the patches of `second`, for a token of `first`. For meanOfPatches, the mean of every patch's map.
PatchMap likeness(const Trace& first, const Trace& second, int layer, int query);

Matches bestMatches(const Trace& first, const Trace& second, int layer, const Progress& progress = {});

} // namespace vitrine
