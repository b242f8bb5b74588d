#pragma once

#include "gui/window/shell/Actions.h"
#include "gui/window/state/Session.h"

namespace vitrine {

/// What the open folder holds, which of its splits is shown, and the way to teach its classes.
QWidget* makeFolderPanel(Session& session, const Actions& actions);

} // namespace vitrine
