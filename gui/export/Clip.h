#pragma once

#include "gui/engine/video/VideoFrames.h"
#include "gui/export/Export.h"

namespace vitrine {

struct ClipOptions {
    FrameRange frames;
    bool smooths = true;
    bool follows = false; ///< A pinned query follows its object.
    int pinnedFrame = 0;  ///< Where the query is on that object; 0 for the first frame of the range.
};

/// Throws Error::Code::Usage if this view, on this sheet, cannot be a clip in this format.
void checkClip(const Scene& scene, const View& view, Format format);

/// Writes a GIF or MP4 of the scene's figure on each frame of the task's video, at the video's timing; whole or not at
/// all. `access` must wait.
void exportClip(Scene scene, const ClipOptions& options, const ExportTask& task, CacheAccess& access);

} // namespace vitrine
