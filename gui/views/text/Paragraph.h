#pragma once

#include "gui/draw/Figure.h"
#include "gui/draw/Theme.h"
#include "gui/views/text/Markup.h"

namespace vitrine {

/// Sets one line of a text slide, with its bullet, broken to `width`. Returns the height that it took.
double drawParagraph(Figure& figure, const Theme& colours, QPointF topLeft, double width, int size,
                     const MarkedLine& line);

} // namespace vitrine
