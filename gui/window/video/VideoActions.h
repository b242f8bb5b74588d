#pragma once

#include "gui/window/shell/Actions.h"
#include "gui/window/video/LivePlayer.h"

namespace vitrine {

std::vector<ActionSpec> videoActions(Session& session, LivePlayer& player, QWidget* window);

/// Writes the view on screen for every frame of its video, behind a dialog that shows the progress.
void saveClip(Session& session, const LivePlayer& player, const QString& path, QWidget* window);

} // namespace vitrine
