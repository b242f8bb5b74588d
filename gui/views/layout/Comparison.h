#pragma once

#include "gui/views/layout/ResolvedScene.h"

// The two sides of a ResolvedScene, each under a heading of its own.
namespace vitrine {

/// Two maps stand side by side, equally high. Other views are drawn in two halves, one below the other where `area`
/// is tall. `pane` is the first side's.
void drawComparison(const Pane& pane, const ResolvedScene& resolved, const QRectF& area, bool hasPredictions);

double comparisonHeight(const ResolvedScene& resolved, double width, bool hasColourBar, bool hasPredictions);

} // namespace vitrine
