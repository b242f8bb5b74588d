#pragma once

#include "gui/views/layout/ResolvedScene.h"

namespace vitrine {

inline constexpr qint64 maximumExportPixels = 160'000'000;

/// The Scene on its paper, with its title, caption and predictions. `shorterBy` is the share of a slide's height that
/// is left for a title outside the figure.
Figure composeSheet(const ResolvedScene& resolved, const Sheet& sheet, double shorterBy = 0);
/// Writes paragraphs under a sheet. The page grows, so they are never cut and never crowd the figure.
void appendNotes(Figure& figure, const Theme& colours, const QString& notes);

} // namespace vitrine
