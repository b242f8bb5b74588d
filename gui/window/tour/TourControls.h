#pragma once

#include "gui/window/Actions.h"
#include "gui/window/Session.h"

namespace vitrine {

/// The model's diagram, whose boxes lead to the steps. It shows only on the Tour page.
QWidget* makeTourBar(Session& session);

std::vector<ActionSpec> tourActions(Session& session);

} // namespace vitrine
