#pragma once

#include "gui/draw/Chart.h"
#include "gui/views/parts/MapPicture.h"

namespace vitrine {

inline ValueFormat valueFormat(const PatchMap& map)
{
    return map.kind == PatchMap::Kind::Share ? shareText : map.kind == PatchMap::Kind::Signed ? signedText : scoreText;
}

inline constexpr double flatBarHeight = 32;

/// The bar at the top of `area`, and under it the two ends' values with `label` between them.
void drawFlatBar(const Surface& pane, const QRectF& area, const ColourScale& scale, const QString& label,
                 const ValueFormat& format);

/// `label` at the top of `area`, and under it the bar with its ticks on the right.
void drawUprightBar(const Surface& pane, const QRectF& area, const ColourScale& scale, const QString& label,
                    const ValueFormat& format);

} // namespace vitrine
