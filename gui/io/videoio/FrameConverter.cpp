#include "gui/io/videoio/FrameConverter.h"

namespace vitrine::videoio {
namespace {

cv::Mat turned(cv::Mat picture, const std::array<int, 4>& turn)
{
    const bool isTransposed = turn[0] == 0;
    const bool flipsAcross = turn[isTransposed ? 2 : 0] < 0;
    const bool flipsDown = turn[isTransposed ? 1 : 3] < 0;
    if (isTransposed)
        picture = cv::Mat(picture.t());
    if (flipsAcross || flipsDown)
        cv::flip(picture, picture, flipsAcross && flipsDown ? -1 : int(flipsAcross));
    return picture;
}

} // namespace

cv::Mat FrameConverter::convert(const AVFrame& frame, double aspect, const std::array<int, 4>& turn)
{
    const std::optional<HighRange> highRange = highRangeOf(frame.color_primaries, frame.color_trc);
    const int width = std::max(1, int(std::lround(frame.width * aspect)));
    const AVPixelFormat format = highRange ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
    const std::array<int, 7> settings{frame.width,       frame.height, frame.format, frame.colorspace,
                                      frame.color_range, width,        format};
    if (!m_scaler || settings != m_scalerSettings) {
        m_scaler.reset();
        m_rgb = owned(av_frame_alloc());
        m_rgb->format = format;
        m_rgb->width = width;
        m_rgb->height = frame.height;
        if (av_frame_get_buffer(m_rgb.get(), 0) < 0)
            throw std::bad_alloc();
        m_scaler.reset(sws_getContext(frame.width, frame.height, AVPixelFormat(frame.format), width, frame.height,
                                      format, SWS_BICUBIC | (highRange ? SWS_ACCURATE_RND : 0), nullptr, nullptr,
                                      nullptr));
        if (!m_scaler)
            return {};
        // A frame without a tag is read as BT.601, as FFmpeg itself does.
        const int* matrix = sws_getCoefficients(frame.colorspace);
        sws_setColorspaceDetails(m_scaler.get(), matrix, int(frame.color_range == AVCOL_RANGE_JPEG), matrix, 1, 0,
                                 1 << 16, 1 << 16);
        m_scalerSettings = settings;
    }
    if (sws_scale(m_scaler.get(), frame.data, frame.linesize, 0, frame.height, m_rgb->data, m_rgb->linesize) < 0)
        return {};

    const cv::Mat rgb(frame.height, width, highRange ? CV_16UC3 : CV_8UC3, m_rgb->data[0], m_rgb->linesize[0]);
    if (!highRange)
        return turned(rgb, turn);
    if (!m_toneMap || m_toneMap->range() != highRange)
        m_toneMap.emplace(*highRange);
    cv::Mat mapped(rgb.size(), CV_8UC3);
    for (int y = 0; y < rgb.rows; ++y)
        m_toneMap->apply(rgb.ptr<std::uint16_t>(y), 3, width, mapped.ptr(y));
    return turned(mapped, turn);
}

} // namespace vitrine::videoio
