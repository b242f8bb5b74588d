#pragma once

#include "gui/io/ToneMap.h"
#include "gui/io/videoio/Ffmpeg.h"

#include <opencv2/core.hpp>

#include <array>

namespace vitrine::videoio {

/// Turns decoded frames into 8-bit RGB, each by its own size and colour tags.
class FrameConverter {
public:
    /// `aspect` is a pixel's width over its height, and `turn` is Probe's. The result is valid until the next call, and
    /// empty if swscale cannot read the frame.
    cv::Mat convert(const AVFrame& frame, double aspect, const std::array<int, 4>& turn);

private:
    Owned<SwsContext> m_scaler;
    std::array<int, 7> m_scalerSettings{};
    Owned<AVFrame> m_rgb;
    std::optional<ToneMap> m_toneMap;
};

} // namespace vitrine::videoio
