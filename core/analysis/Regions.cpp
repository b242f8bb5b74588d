#include "core/analysis/Regions.h"

#include "core/model/Experiments.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace vitrine {

PatchSet withNeighbours(const std::vector<int>& patches, Grid grid)
{
    PatchSet grown(grid.count());
    for (const int index : patches) {
        const auto [row, column] = grid.patch(index);
        for (int down = -1; down <= 1; ++down)
            for (int right = -1; right <= 1; ++right)
                if (const Patch near{row + down, column + right}; grid.contains(near))
                    grown[grid.index(near)] = true;
    }
    return grown;
}

std::vector<std::vector<int>> peakRegions(const PatchMap& map)
{
    std::vector<int> left = ranking(map.values);
    std::erase_if(left, [&](int index) { return map.isHidden(index) || map.values[index] <= 0; });
    left.resize(std::min(left.size(), std::size_t(std::ceil(map.grid.count() / 20.0))));

    std::vector<std::vector<int>> regions;
    while (!left.empty()) {
        std::vector<int>& region = regions.emplace_back(1, left.front());
        for (std::size_t before = 0; before < region.size();) {
            before = region.size();
            const PatchSet reach = withNeighbours(region, map.grid);
            region.clear();
            std::ranges::copy_if(left, std::back_inserter(region), [&](int index) { return reach[index]; });
        }
        std::erase_if(left, [&](int index) { return std::ranges::count(region, index) > 0; });
    }
    std::ranges::stable_sort(regions, std::greater(), [&](const std::vector<int>& region) {
        return std::accumulate(region.begin(), region.end(), 0.0,
                               [&](double sum, int i) { return sum + map.values[i]; });
    });
    return regions;
}

PatchSet movedElsewhere(const PatchSet& patches, Grid grid, std::uint32_t seed)
{
    const std::vector<int> members = indicesOf(patches);
    const auto moved = [&](int index, int offset) {
        const Patch from = grid.patch(index);
        const Patch by = grid.patch(offset);
        return grid.index({(from.row + by.row) % grid.rows, (from.column + by.column) % grid.columns});
    };
    const int best = std::ranges::min(seededOrder(grid.count(), seed), {}, [&](int offset) {
        return std::ranges::count_if(members, [&](int index) { return patches[moved(index, offset)]; });
    });
    PatchSet result(grid.count());
    for (const int index : members)
        result[moved(index, best)] = true;
    return result;
}

std::vector<std::vector<int>> groupByLikeness(const Matrix& rows, double distance)
{
    const int count = int(rows.rows());
    Matrix units = rows;
    for (int i = 0; i < count; ++i)
        units.row(i).normalize();
    Matrix cosines = units * units.transpose(); // [n, n], and then the means between groups
    constexpr float never = -2;
    cosines.diagonal().setConstant(never);

    std::vector<std::vector<int>> groups(count);
    for (int i = 0; i < count; ++i)
        groups[i] = {i};
    for (int kept = 0, merged = 0; count > 1 && cosines.maxCoeff(&kept, &merged) > 1 - distance;) {
        const float share = float(groups[kept].size()) / float(groups[kept].size() + groups[merged].size());
        for (int other = 0; other < count; ++other) {
            cosines(kept, other) = cosines(other, kept) =
                std::lerp(cosines(merged, other), cosines(kept, other), share);
            cosines(merged, other) = cosines(other, merged) = never;
        }
        cosines(kept, kept) = cosines(kept, merged) = cosines(merged, kept) = never;
        groups[kept].insert(groups[kept].end(), groups[merged].begin(), groups[merged].end());
        groups[merged].clear();
    }
    std::erase_if(groups, [](const std::vector<int>& group) { return group.empty(); });
    return groups;
}

} // namespace vitrine
