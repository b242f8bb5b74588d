#pragma once

#include "gui/views/layout/ResolvedScene.h"

namespace vitrine {

inline constexpr qint64 maximumExportPixels = 160'000'000;

/// The Scene on its paper, with its title, caption and predictions. `shorterBy` is the share of a slide's height that
/// is left for a title outside the figure.
Figure composeSheet(const ResolvedScene& resolved, const Sheet& sheet, double shorterBy = 0);

} // namespace vitrine
