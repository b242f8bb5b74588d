#pragma once

#include "gui/views/View.h"

namespace vitrine {

/// The centre of the paper's figure 7: for each patch, the cosines between its position embedding and every patch's.
struct PositionGrid {
    Grid tiles;                 ///< The patches' grid; or, of a large one, every few rows and columns.
    int stride = 1;             ///< From one tile's patch to the next.
    std::vector<PatchMap> maps; ///< One a tile, row by row.

    PositionGrid(const Model& model, const InputGeometry& geometry, const Progress& progress);

    Patch patchOf(int tile) const { return {tiles.patch(tile).row * stride, tiles.patch(tile).column * stride}; }
    std::size_t bytes() const { return maps.size() * bytesOf(maps[0].values); }
};

/// May throw Pending.
std::shared_ptr<const PositionGrid> positionGridOf(const ViewInput& input);

/// As large as fits at the top of `area`, with its colour bar.
void drawPositionGrid(const Surface& pane, const QRectF& area, const PositionGrid& positions,
                      const InputGeometry& geometry);

} // namespace vitrine
