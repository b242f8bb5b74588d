#pragma once

#include "gui/draw/Figure.h"
#include "gui/draw/Theme.h"

namespace vitrine {

/// A Figure that is being drawn, with its colours and its usual styles of text.
struct Surface {
    Figure& figure;
    const Theme& colours;
    bool hasColourBar = true;
    bool isLive = false; ///< The figure is in the window, where it can be pointed at.

    /// Device pixels for each logical one.
    double density() const { return figure.pixels.width() / figure.size.width() * figure.zoom.scale; }
    TextStyle plain(int size = 13, QFont::Weight weight = QFont::Normal) const { return {size, colours.text, weight}; }
    TextStyle strong(int size = 13) const { return {size, colours.text, QFont::DemiBold}; }
    TextStyle muted(int size = 13) const { return {size, colours.muted}; }
};

} // namespace vitrine
