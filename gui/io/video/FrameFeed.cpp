#include "gui/io/video/FrameFeed.h"

#include "gui/io/video/VideoFile.h"

#include <QElapsedTimer>

#include <QThreadPool>
#include <utility>

namespace vitrine {
namespace {

class PlayedVideo : public FrameSource {
public:
    PlayedVideo(std::shared_ptr<VideoFile> video, int firstFrame)
        : m_video(std::move(video)), m_first(firstFrame), m_number(firstFrame - 1)
    {
    }

    Step advance(const Progress& progress) override
    {
        const std::scoped_lock lock(m_mutex);
        if (m_number >= m_video->frameCount())
            return Step::Ended;
        const int due = m_clock.isValid()
                            ? m_video->frameAt(m_video->secondsAt(m_first) + double(m_clock.nsecsElapsed()) / 1e9)
                            : m_first;
        if (due == m_number)
            return Step::Waiting;
        m_video->decode(due, progress);
        m_number = due;
        return Step::Advanced;
    }

    Frame current() override
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_clock.isValid()) // No frame passes before anyone is watching.
            m_clock.start();
        return {m_video->read(m_number), m_number, m_video->secondsAt(m_number)};
    }

private:
    std::shared_ptr<VideoFile> m_video;
    int m_first;
    int m_number;
    QElapsedTimer m_clock;
    std::mutex m_mutex;
};

} // namespace

std::unique_ptr<FrameSource> playVideo(std::shared_ptr<VideoFile> video, int firstFrame)
{
    return std::make_unique<PlayedVideo>(std::move(video), firstFrame);
}

FrameFeed::FrameFeed(std::unique_ptr<FrameSource> source)
    : m_source(std::move(source)), m_thread([this](const std::stop_token& stop) { follow(stop); })
{
}

void FrameFeed::follow(const std::stop_token& stop)
{
    using Step = FrameSource::Step;
    for (Step step = Step::Waiting; step != Step::Ended && !stop.stop_requested();) {
        std::exception_ptr failure;
        try {
            step = m_source->advance({stop});
        } catch (...) {
            failure = std::current_exception();
            step = Step::Ended;
        }
        if (step != Step::Waiting) {
            const std::scoped_lock lock(m_mutex);
            m_failure = failure;
            m_isFresh |= step == Step::Advanced;
            m_hasEnded = step == Step::Ended;
            m_changed.notify_all();
        }
        // Even a source that is never idle must let current() have its turn.
        std::this_thread::sleep_for(std::chrono::milliseconds(step == Step::Waiting ? 8 : 1));
    }
}

std::optional<Frame> FrameFeed::take(const Progress& progress)
{
    std::unique_lock lock(m_mutex);
    for (;;) {
        m_changed.wait(lock, progress.stop, [&] { return m_isFresh || m_hasEnded; });
        progress.throwIfCancelled();
        if (m_failure)
            std::rethrow_exception(m_failure);
        if (!std::exchange(m_isFresh, false))
            return std::nullopt;
        // The source may have been a frame ahead of what follow() had announced.
        if (Frame frame = m_source->current(); std::exchange(m_taken, frame.number) != frame.number)
            return frame;
    }
}

void FrameFeed::closeLater(const std::shared_ptr<FrameFeed>& feed)
{
    feed->m_thread.request_stop();
    // The feed changes threads under its own lock: ThreadSanitizer cannot see into Qt's queue.
    const std::scoped_lock lock(feed->m_mutex);
    feed->m_untilClosed = feed;
    QThreadPool::globalInstance()->start([closing = feed.get()] {
        std::unique_lock handOver(closing->m_mutex);
        const std::shared_ptr<FrameFeed> kept = std::move(closing->m_untilClosed);
        handOver.unlock();
        if (kept)
            kept->close();
    });
}

void FrameFeed::close()
{
    m_thread = {};
    const std::scoped_lock lock(m_mutex);
    m_source.reset();
    m_isFresh = false;
    m_hasEnded = true;
    m_changed.notify_all();
}

} // namespace vitrine
