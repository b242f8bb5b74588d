#pragma once

#include "gui/draw/Figure.h"

class QPainter;

namespace vitrine {

/// On whole pixels of an image or a widget.
void paintOnRaster(QPainter& painter, const Picture& picture);

} // namespace vitrine
