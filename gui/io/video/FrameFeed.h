#pragma once

#include "core/base/Progress.h"

#include <QImage>

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

namespace vitrine {

class VideoFile;

struct Frame {
    QImage pixels;      ///< Format_RGB888, upright.
    int number = 0;     ///< In its video. A camera's is one that no other frame has had.
    double seconds = 0; ///< In its video, or since its camera started.
};

/// Pictures that come at their own pace. One thread may advance it while another asks for the current one.
class FrameSource {
public:
    enum class Step { Waiting, Advanced, Ended };

    virtual ~FrameSource() = default;
    /// Decodes the newest frame that is due. It may wait for one.
    virtual Step advance(const Progress& progress) = 0;
    /// Returns the frame that advance() decoded.
    virtual Frame current() = 0;
};

/// The video in real time, from that frame on.
std::unique_ptr<FrameSource> playVideo(std::shared_ptr<VideoFile> video, int firstFrame);

/// Keeps up with a source on a thread of its own, for someone who may be slower and wants only the newest frame.
class FrameFeed {
public:
    explicit FrameFeed(std::unique_ptr<FrameSource> source);

    /// Waits for a frame that has not been taken; nothing after the last. Throws what the source threw, and Cancelled.
    std::optional<Frame> take(const Progress& progress);
    /// Lets go of the source before it returns.
    void close();
    /// Returns at once, since a camera may take seconds to give its last frame. It is off as soon as it has.
    static void closeLater(const std::shared_ptr<FrameFeed>& feed);

private:
    void follow(const std::stop_token& stop);

    std::unique_ptr<FrameSource> m_source;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    bool m_isFresh = false;
    int m_taken = 0; ///< The number of the last frame that was.
    bool m_hasEnded = false;
    std::exception_ptr m_failure;
    std::shared_ptr<FrameFeed> m_untilClosed; ///< After closeLater(), the feed keeps itself alive.
    std::jthread m_thread;
};

} // namespace vitrine
