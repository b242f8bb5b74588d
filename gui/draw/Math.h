#pragma once

#include "gui/draw/Figure.h"

// Equations, set in Latin Modern Math and drawn as outlines, so that no viewer needs the font.
//
// In an equation a single letter is italic, a word is upright and *z is bold. _ and ^ lower and raise what follows,
// braces group, √ takes a root and ~ is a space. Other spaces only part letters: "*z_0 = H W / √{D_h}".
namespace vitrine {

/// Measures text with equations between dollar signs. That is never a user's text.
double formulaWidth(const QString& text, const TextStyle& style);

/// As Figure::text, except that it shrinks to fit `room`, as far as 12 pixels, before anything is elided.
double drawFormula(Figure& figure, QPointF at, const QString& text, TextStyle style, Align align = Align::Left,
                   double room = 1e6);

} // namespace vitrine
