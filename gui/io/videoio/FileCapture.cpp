#include "gui/io/videoio/Capture.h"
#include "gui/io/videoio/Probe.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include <algorithm>

namespace vitrine::videoio {
namespace {

/// From RGB to luma and the two colour differences.
cv::Matx33d lumaMatrix(double red, double blue)
{
    const double green = 1 - red - blue;
    const double b = 0.5 / (1 - blue);
    const double r = 0.5 / (1 - red);
    return {red, green, blue, -red * b, -green * b, 0.5, 0.5, -green * r, -blue * r};
}

/// videoio reads all colours as BT.601 from 16 to 235, where phones write BT.709. This undoes that, from BGR to RGB.
cv::Matx34d colourCorrection(const Probe& probe)
{
    const Probe assumed;
    const bool isFull = probe.isTaggedFullRange;
    const cv::Matx33d range = isFull ? cv::Matx33d::diag({219 / 255.0, 224 / 255.0, 224 / 255.0}) : cv::Matx33d::eye();
    const cv::Matx33d mix =
        lumaMatrix(probe.redShare, probe.blueShare).inv() * range * lumaMatrix(assumed.redShare, assumed.blueShare);
    cv::Matx34d correction;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column)
            correction(row, column) = mix(row, 2 - column);
        correction(row, 3) = isFull ? 16 : 0;
    }
    return correction;
}

class FileCapture final : public File {
public:
    Status open(const std::string& path, const std::stop_token& stop) override
    {
        m_path = path;
        return probeVideo(path, stop, m_probe);
    }

    const Facts& facts() const override { return m_probe; }

    Status decode(int index, const std::stop_token& stop) override
    {
        constexpr int nearby = 32; // A jump decodes about as many.
        const auto key = std::ranges::upper_bound(m_probe.keyFrames, m_index + nearby);
        if (m_index < 0 || index < m_index || (key != m_probe.keyFrames.end() && *key <= index))
            jumpBefore(index);
        grabUntil(index, stop);
        // After a jump, videoio numbers frames by the mean rate, and stops where it thinks that the last one is.
        if (m_index < 0 && m_hasJumped) {
            restart();
            grabUntil(index, stop);
        }
        if (stop.stop_requested())
            return {Status::Kind::Cancelled, {}};
        // Where a frame cannot be decoded, the next one comes in its place.
        return m_index == index ? Status() : Status{Status::Kind::Damaged, "at frame " + std::to_string(index + 1)};
    }

    Status retrieve(DecodedFrame& picture) override
    {
        if (!m_capture.retrieve(m_stored) || m_stored.type() != CV_8UC3)
            return {Status::Kind::Damaged, "at frame " + std::to_string(m_index + 1)};
        if (m_probe.isTaggedFullRange || m_probe.redShare != Probe().redShare)
            cv::transform(m_stored, m_rgb, colourCorrection(m_probe));
        else
            cv::cvtColor(m_stored, m_rgb, cv::COLOR_BGR2RGB);
        if (const cv::Size size(m_probe.width, m_probe.height); m_rgb.size() != size && !size.empty())
            cv::resize(m_rgb, m_rgb, size, 0, 0, cv::INTER_CUBIC);

        const auto& turn = m_probe.turn;
        const bool isTransposed = turn[0] == 0;
        const bool flipsAcross = turn[isTransposed ? 2 : 0] < 0;
        const bool flipsDown = turn[isTransposed ? 1 : 3] < 0;
        if (isTransposed)
            m_rgb = m_rgb.t();
        if (flipsAcross || flipsDown)
            cv::flip(m_rgb, m_rgb, flipsAcross && flipsDown ? -1 : int(flipsAcross));
        picture = pictureOf(m_rgb);
        return {};
    }

private:
    /// A frame is known by its own time. Only those that have none are counted.
    void grabUntil(int index, const std::stop_token& stop)
    {
        while (m_index >= 0 && m_index < index && !stop.stop_requested()) {
            const int timed = m_capture.grab() ? indexByTime() : -1;
            m_index = timed == 0 ? m_index + 1 : timed;
        }
    }

    int indexByTime() const
    {
        constexpr double rounding = 1e-4;
        const double seconds = m_capture.get(cv::CAP_PROP_POS_MSEC) / 1000;
        const auto found = std::ranges::lower_bound(m_probe.times, seconds - rounding);
        return found != m_probe.times.end() && *found < seconds + rounding ? int(found - m_probe.times.begin()) : 0;
    }

    /// To that frame or an earlier one. videoio jumps as if the frame rate were constant, so it may land too late.
    void jumpBefore(int index)
    {
        for (int back = 0; back < index; back = 4 * back + 8) {
            if (!m_capture.isOpened())
                restart();
            m_capture.set(cv::CAP_PROP_POS_MSEC, 1000 * m_probe.times[index - back]);
            m_hasJumped = true;
            m_index = m_capture.grab() ? indexByTime() : 0;
            if (m_index > 0 && m_index <= index)
                return;
        }
        restart();
    }

    void restart()
    {
        m_capture.open(m_path, cv::CAP_FFMPEG);
        m_capture.set(cv::CAP_PROP_ORIENTATION_AUTO, 0); // Some versions turn the wrong way, and none mirrors.
        m_hasJumped = false;
        m_index = m_capture.grab() ? 0 : -1;
    }

    std::string m_path;
    Probe m_probe;
    cv::VideoCapture m_capture;
    cv::Mat m_stored;
    cv::Mat m_rgb;
    bool m_hasJumped = false;
    int m_index = -1; ///< Of the decoded frame.
};

} // namespace

std::unique_ptr<File> makeFile()
{
    return std::make_unique<FileCapture>();
}

} // namespace vitrine::videoio
