#pragma once

#include "gui/io/videoio/Ffmpeg.h"
#include "gui/io/videoio/VideoModule.h"

#include <array>

namespace vitrine::videoio {

/// A frame at which decoding can start.
struct KeyFrame {
    int index = 0;
    std::int64_t stamp = 0; ///< What to seek to.
};

/// What the container says: the time of each frame, and how its pixels are meant.
struct Probe : Facts {
    int stream = 0;
    std::vector<std::int64_t> starts; ///< Each frame starts at this time, in the stream's own unit.
    std::vector<KeyFrame> keyFrames;
    /// The file has no times of showing, as in AVI, so its frames can only be counted from the first.
    bool isCounted = false;
    /// What sets it upright: (x, y) goes to (turn[0] x + turn[2] y, turn[1] x + turn[3] y), with y downwards.
    std::array<int, 4> turn{1, 0, 0, 1};
};

Status openVideo(const std::string& path, Owned<AVFormatContext>& input);

/// Reads through the file once, without decoding it.
Status probeVideo(AVFormatContext& input, const std::stop_token& stop, Probe& probe);

/// Keeps FFmpeg from writing to the terminal.
void silenceFfmpeg();

} // namespace vitrine::videoio
