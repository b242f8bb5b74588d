#pragma once

#include "gui/window/shell/Actions.h"
#include "gui/window/state/Intake.h"

namespace vitrine {

class LayerStrip;

/// The page's playable axis, and the open photos.
QWidget* makeBottomStrip(Session& session, Intake& intake, const Actions& actions, LayerStrip* layers);

} // namespace vitrine
