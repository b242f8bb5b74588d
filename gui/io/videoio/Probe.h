#pragma once

#include "gui/io/videoio/VideoModule.h"

#include <array>

namespace vitrine::videoio {

/// What videoio does not tell: why a file cannot be read, the time of each frame, and how its pixels are meant.
struct Probe : Facts {
    std::vector<int> keyFrames; ///< From 0: those at which decoding can start.
    /// What sets it upright: (x, y) goes to (turn[0] x + turn[2] y, turn[1] x + turn[3] y), with y downwards.
    std::array<int, 4> turn{1, 0, 0, 1};
    /// The shares of red and blue in its luma. These are BT.601's.
    double redShare = 0.299;
    double blueShare = 0.114;
    /// Its levels run from 0 to 255, and only a tag says so.
    bool isTaggedFullRange = false;
};

/// Reads through the file once, without decoding it.
Status probeVideo(const std::string& path, const std::stop_token& stop, Probe& probe);

/// Keeps FFmpeg from writing to the terminal.
void silenceFfmpeg();

} // namespace vitrine::videoio
