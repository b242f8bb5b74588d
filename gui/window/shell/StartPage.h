#pragma once

#include "gui/window/shell/Actions.h"
#include "gui/window/state/FileOpener.h"

namespace vitrine {

/// What the window shows before the first photo.
QWidget* makeStartPage(Session& session, FileOpener& opener, const Actions& actions);

/// The recent files and folders, as a menu's entries.
void fillRecent(QMenu* menu, const Session& session, FileOpener& opener);

} // namespace vitrine
