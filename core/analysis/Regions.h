#pragma once

#include "core/analysis/PatchMap.h"
#include "core/base/Matrix.h"

// The regions that a map singles out, and how those of many photos are grouped (after Ghorbani et al. 2019).
namespace vitrine {

/// The map's highest twentieth, joined across edges and corners: each region as its patches, the largest sum first.
/// Hidden patches and those that are not above 0 are in none.
std::vector<std::vector<int>> peakRegions(const PatchMap& map);

/// The patches, and those that touch one at an edge or a corner.
PatchSet withNeighbours(const std::vector<int>& patches, Grid grid);

/// The same shapes, moved as one and wrapped round the edges, to a place where they overlap themselves least. `seed`
/// chooses among such places.
PatchSet movedElsewhere(const PatchSet& patches, Grid grid, std::uint32_t seed);

/// rows [n, D] -> the rows of each group. By average linkage, groups merge while their mean cosine distance is below
/// `distance`.
std::vector<std::vector<int>> groupByLikeness(const Matrix& rows, double distance);

} // namespace vitrine
