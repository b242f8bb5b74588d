#pragma once

#include "core/analysis/PatchMap.h"
#include "gui/draw/Figure.h"

// What is drawn on top of a photo.
namespace vitrine {

void drawGrid(Figure& figure, const PhotoFrame& frame);
/// Lines between neighbouring patches whose numbers differ.
void drawSeams(Figure& figure, const PhotoFrame& frame, const std::vector<int>& groups);
/// Crosses mark the high-norm patches that are hidden.
void drawCrosses(Figure& figure, const PhotoFrame& frame, const PatchSet& patches);
/// Rings mark the high-norm patches that are shown.
void drawRings(Figure& figure, const PhotoFrame& frame, const PatchSet& patches);
void drawOutline(Figure& figure, const PhotoFrame& frame, const PatchSet& patches, const QColor& colour);
/// A box with a dark keyline, which shows on any photo.
void drawMarker(Figure& figure, const QRectF& rect, const QColor& colour);

} // namespace vitrine
