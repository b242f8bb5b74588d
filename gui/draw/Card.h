#pragma once

#include "gui/draw/Surface.h"

namespace vitrine {

/// A panel with a rounded border. Returns the space inside its margins.
QRectF drawCard(const Surface& surface, const QRectF& rect, double margin = 14);

/// A message in the middle of `area`, where there is nothing to draw.
void drawNotice(const Surface& surface, const QRectF& area, const QString& text);

} // namespace vitrine
