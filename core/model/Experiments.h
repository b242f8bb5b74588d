#pragma once

#include "core/base/Shapes.h"
#include "core/model/ModelShape.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace vitrine {

/// One unit of a block's MLP, which is also called a neuron.
struct UnitId {
    int layer = 0;
    int unit = 0;

    bool operator==(const UnitId&) const = default;
};

/// Changes to one run, as data. They combine. Rows, columns, layers, heads and units count from 0.
struct Experiments {
    std::vector<Patch> masked; ///< Places in the original photo, whose normalised pixels become 0 before any shuffle.
    std::optional<std::uint32_t> shuffleSeed;
    int shuffleBlock = 1; ///< Squares of this many patches a side move whole.
    bool noPositions = false;
    std::vector<int> skippedLayers;
    std::vector<HeadId> mutedHeads;
    std::vector<UnitId> mutedUnits;

    bool operator==(const Experiments&) const = default;

    bool skips(int layer) const;
    /// Neither muted nor in a skipped layer.
    bool isLive(HeadId head) const;
};

/// These throw Error::Code::Usage, with the valid range counted from 1, for a part that the model lacks, and
/// for a patch or block that does not fit the grid.
void checkExperiments(const Experiments& experiments, const ModelShape& shape);
void checkExperiments(const Experiments& experiments, Grid grid);

/// A permutation of 0 ... count - 1, the same on every platform.
std::vector<int> seededOrder(int count, std::uint32_t seed);

/// Element i is the original patch that lands at place i. Patches at the edges that fill no whole block stay.
std::vector<int> shuffledPatches(Grid grid, const Experiments& experiments);

} // namespace vitrine
