#include "core/model/Experiments.h"

#include "core/base/Error.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace vitrine {
namespace {

void requireIndex(std::int64_t index, int count, const std::string& experiment, const std::string& noun)
{
    if (index < 0 || index >= count)
        throw Error(Error::Code::Usage, experiment, "There is no " + noun + ' ' + std::to_string(index + 1) + '.',
                    "Choose a " + noun + " from 1 to " + std::to_string(count) + '.');
}

void requireBlockFits(int block, Grid grid)
{
    const int largest = std::min(grid.rows, grid.columns);
    if (block < 1 || block > largest)
        throw Error(Error::Code::Usage, "Shuffle",
                    "Blocks cannot have a side of " + std::to_string(block) + " patches.",
                    "Choose a side from 1 to " + std::to_string(largest) + '.');
}

std::vector<int> unshuffled(int count)
{
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

} // namespace

bool Experiments::skips(int layer) const
{
    return std::find(skippedLayers.begin(), skippedLayers.end(), layer) != skippedLayers.end();
}

bool Experiments::isLive(HeadId head) const
{
    return !skips(head.layer) && std::find(mutedHeads.begin(), mutedHeads.end(), head) == mutedHeads.end();
}

void checkExperiments(const Experiments& experiments, const ModelShape& shape)
{
    if (!shape.hasAttention() &&
        (experiments.noPositions || !experiments.skippedLayers.empty() || !experiments.mutedHeads.empty()))
        throw Error(Error::Code::Usage, "Experiment",
                    "A ResNet has no position embeddings and no heads, and its layers cannot be skipped here.",
                    "Change its pixels, or mute one of its units.");
    for (const int layer : experiments.skippedLayers)
        requireIndex(layer, shape.layers, "Skipped layer", "layer");
    for (const HeadId head : experiments.mutedHeads) {
        requireIndex(head.layer, shape.layers, "Muted head", "layer");
        requireIndex(head.head, shape.stageOf(head.layer).heads, "Muted head", "head");
    }
    for (const UnitId unit : experiments.mutedUnits) {
        requireIndex(unit.layer, shape.layers, "Muted unit", "layer");
        requireIndex(unit.unit, shape.stageOf(unit.layer).mlpSize, "Muted unit", "unit");
    }
}

void checkExperiments(const Experiments& experiments, Grid grid)
{
    for (const Patch patch : experiments.masked) {
        requireIndex(patch.row, grid.rows, "Mask", "row");
        requireIndex(patch.column, grid.columns, "Mask", "column");
    }
    if (experiments.shuffleSeed)
        requireBlockFits(experiments.shuffleBlock, grid);
}

std::vector<int> seededOrder(int count, std::uint32_t seed)
{
    // Fisher and Yates's shuffle. The standard fixes this generator's numbers, but not what std::shuffle does with
    // them.
    std::mt19937 generator(seed);
    std::vector<int> order = unshuffled(count);
    for (int last = count - 1; last > 0; --last)
        std::swap(order[last], order[std::uint64_t(generator()) * (last + 1) >> 32]);
    return order;
}

std::vector<int> shuffledPatches(Grid grid, const Experiments& experiments)
{
    std::vector<int> sources = unshuffled(grid.count());
    if (!experiments.shuffleSeed)
        return sources;

    const int side = experiments.shuffleBlock;
    requireBlockFits(side, grid);
    const Grid blocks{grid.rows / side, grid.columns / side};
    const std::vector<int> order = seededOrder(blocks.count(), *experiments.shuffleSeed);
    for (int place = 0; place < grid.count(); ++place) {
        const auto [row, column] = grid.patch(place);
        if (const Patch block{row / side, column / side}; blocks.contains(block)) {
            const Patch source = blocks.patch(order[blocks.index(block)]);
            sources[place] = grid.index({source.row * side + row % side, source.column * side + column % side});
        }
    }
    return sources;
}

} // namespace vitrine
