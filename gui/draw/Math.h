#pragma once

#include "gui/draw/Figure.h"

// Equations, set in Latin Modern Math and drawn as outlines, so that no viewer needs the font.
//
// In an equation a single letter is italic, a word is upright and *z is bold. _ and ^ lower and raise what follows,
// braces group, √ takes a root and ~ is a space. Other spaces only part letters: "*z_0 = H W / √{D_h}".
// The fraction slash stacks the next two groups, and a combining accent stands before what it is put on. Brackets grow
// around a stacked fraction.
namespace vitrine {

inline constexpr char16_t fractionSlash = u'\u2044';

/// Returns the box that an equation takes, in which y = 0 is its baseline.
QRectF equationBox(const QString& equation, const TextStyle& style);

/// Measures text with equations between dollar signs. That is never a user's text.
double formulaWidth(const QString& text, const TextStyle& style);

/// As Figure::text, except that it shrinks to fit `room`, as far as 12 pixels, before anything is elided.
double drawFormula(Figure& figure, QPointF at, const QString& text, TextStyle style, Align align = Align::Left,
                   double room = 1e6);

} // namespace vitrine
