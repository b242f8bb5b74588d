#pragma once

#include "gui/commands/Arguments.h"
#include "gui/engine/video/VideoFrames.h"

namespace vitrine {

/// `options`, and --frames and --every.
QList<QCommandLineOption> withFrameRange(QList<QCommandLineOption> options);

/// What those flags, or --frame, choose. Refuses them if no video is named.
FrameRange frameRangeOf(const Arguments& arguments);

} // namespace vitrine
