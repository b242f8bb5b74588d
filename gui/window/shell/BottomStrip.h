#pragma once

#include "gui/window/shell/Actions.h"
#include "gui/window/state/FileOpener.h"

namespace vitrine {

class PlaybackStrip;

/// The page's playable axis, and the open photos.
QWidget* makeBottomStrip(Session& session, FileOpener& opener, const Actions& actions, PlaybackStrip* layers);

} // namespace vitrine
