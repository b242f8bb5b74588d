#pragma once

#include "gui/window/shell/Actions.h"
#include "gui/window/state/Session.h"

namespace vitrine {

/// What sits at the right of the figure's heading: the page's views, compare, grid, photo only and fit.
QWidget* makeFigureTools(Session& session, const Actions& actions);

} // namespace vitrine
