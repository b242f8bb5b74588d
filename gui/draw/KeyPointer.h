#pragma once

#include "gui/draw/Figure.h"

namespace vitrine {

/// Nothing for a key that is no arrow.
std::optional<QPoint> directionOfKey(int key);

/// For pointing with keys: the next patch, tile or place on a chart in that direction from `from`, or `from` itself at
/// the edge. Without a `from`, the middle of the first thing that can be pointed at.
std::optional<QPointF> nextTarget(const Figure& figure, std::optional<QPointF> from, QPoint direction);

} // namespace vitrine
