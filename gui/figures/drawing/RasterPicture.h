#pragma once

#include "gui/figures/drawing/Figure.h"

class QPainter;

namespace vitrine {

/// On whole pixels of an image or a widget.
void paintOnRaster(QPainter& painter, const Picture& picture);

} // namespace vitrine
