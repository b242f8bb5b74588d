#pragma once

#include "gui/io/video/FrameFeed.h"

namespace vitrine {

struct CameraName {
    QString device;
    QString title;
};

/// Returns the cameras that are plugged in, and turns none of them on.
std::vector<CameraName> cameras();

/// On from its first advance() until it is destroyed. An empty `device` stands for the first camera.
std::unique_ptr<FrameSource> cameraSource(const QString& device);

} // namespace vitrine
