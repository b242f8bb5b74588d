#pragma once

#include "gui/window/shell/Actions.h"
#include "gui/window/video/LivePlayer.h"

namespace vitrine {

class Canvas;

/// Under the figure of a video or the camera: play, the timeline, the frame rate, and what can be done with a frame.
QWidget* makeVideoBar(Session& session, LivePlayer& player, const Actions& actions);

/// Says on the canvas that the camera is on, for as long as it is. A black screen turns it off.
void addCameraSign(Canvas& canvas, LivePlayer& player);

} // namespace vitrine
