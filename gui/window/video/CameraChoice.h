#pragma once

#include "gui/io/video/Camera.h"

class QMenu;

namespace vitrine {

/// Turns on the camera that the user chose last, or else the first one.
std::shared_ptr<FrameFeed> startChosenCamera();

/// One entry a camera. Choosing one saves that, and then calls `chosen`.
void addCameraChoices(QMenu* menu, const std::function<void()>& chosen);

} // namespace vitrine
