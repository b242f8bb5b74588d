#pragma once

#include "gui/export/Export.h"
#include "gui/views/layout/ResolvedScene.h"

namespace vitrine {

/// A GIF or MP4 of the view moving along its axis. `shorterBy` is as composeSheet takes it.
QByteArray encodeFrames(const Scene& scene, const ResolvedScene& resolved, Format format, CacheAccess& access,
                        double shorterBy = 0);

} // namespace vitrine
