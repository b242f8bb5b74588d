#pragma once

#include "gui/views/View.h"

namespace vitrine {

/// The view of a FigureSpec that has columns. No page offers it, and --view does not name it.
const View& gridView();

} // namespace vitrine
