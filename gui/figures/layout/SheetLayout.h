#pragma once

#include "gui/figures/layout/Compose.h"

namespace vitrine {

inline constexpr qint64 maximumExportPixels = 160'000'000;

/// The Scene on its paper, with its title, caption and predictions.
Figure composeSheet(const Showing& showing, const Sheet& sheet);

/// The printed width.
double inchesOf(const Sheet& sheet, const Figure& figure);

} // namespace vitrine
