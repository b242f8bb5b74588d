#pragma once

#include "gui/figures/layout/ResolvedScene.h"

namespace vitrine {

inline constexpr qint64 maximumExportPixels = 160'000'000;

/// The Scene on its paper, with its title, caption and predictions.
Figure composeSheet(const ResolvedScene& resolved, const Sheet& sheet);

/// The printed width.
double inchesOf(const Sheet& sheet, const Figure& figure);

} // namespace vitrine
