#pragma once

#include "gui/views/View.h"

namespace vitrine {

/// A panel with a rounded border. Returns the space inside its margins.
QRectF drawCard(const Pane& pane, const QRectF& rect, double margin = 14);

/// A message in the middle of `area`, where there is nothing to draw.
void drawNotice(const Pane& pane, const QRectF& area, const QString& text);

} // namespace vitrine
