#pragma once

#include "gui/views/grid/GridCells.h"

namespace vitrine {

/// The columns are equally wide, and each row is as high as its photo needs. Where that leaves the pictures much
/// larger, the rows continue in a second or third block at the right.
void drawGridCells(const Pane& pane, const GridCells& cells, const QRectF& area, bool hasPredictions);

/// The height that it takes on paper of that width, which is never more than a page holds.
double gridHeight(const GridCells& cells, double width, bool hasColourBar, bool hasPredictions);

} // namespace vitrine
