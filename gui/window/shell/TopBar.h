#pragma once

#include "gui/window/shell/Actions.h"
#include "gui/window/state/Session.h"

#include <QFrame>

namespace vitrine {

/// Open, the model and its input size; the pages; the menu, the theme, help, the lesson and Export.
QFrame* makeTopBar(Session& session, const Actions& actions, QMenu* mainMenu);

} // namespace vitrine
