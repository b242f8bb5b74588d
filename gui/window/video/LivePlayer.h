#pragma once

#include "gui/window/video/NextFrame.h"

#include <QElapsedTimer>

#include <deque>

namespace vitrine {

class FileOpener;

/// Makes the camera the Scene's photo, which turns it on.
void showCamera(Session& session);

/// Plays the Scene's photo, where that is a video or the camera. One thread decodes, a second runs the model on the
/// newest frame, and the RenderLoop draws the frame before. The Scene changes only on pausing, when it gets the frame
/// that is on screen; so the camera is live exactly while the Scene's frame is 0.
class LivePlayer : public QObject {
    Q_OBJECT
public:
    /// Nothing plays while `window` is minimised or behind a dialog.
    LivePlayer(Session& session, RenderLoop& renderLoop, const FileOpener& opener, QWidget* window);
    ~LivePlayer() override;

    /// If it cannot start, the window returns to the photo that it had.
    void openCamera();
    /// Starts the camera again, after another one was chosen.
    void restartCamera();
    bool isCameraOn() const { return m_feed && m_source.isCamera(); }
    /// Whether something else stands in front of the figure.
    void setCovered(bool covered);

    bool isPlaying() const;
    void setPlaying(bool playing);
    /// Pauses. The frame in progress is finished first, so dragging along a video shows frames on the way.
    void seek(int frame);
    /// The one on screen, or the one that was last sought.
    int frame() const;
    /// Null for the camera, and until the video has been opened.
    const VideoFile* video() const { return m_video ? m_video->file.get() : nullptr; }
    /// Returns the rate of the last few frames, or 0 until there are two.
    double framesPerSecond() const;

    bool follows() const { return m_follows; }
    /// Whether a pinned query follows its object.
    void setFollows(bool follows);

    /// Adds the frame on screen to the open photos.
    void keepFrame();
    /// Whether a video is being opened, a frame kept or a frame sought. Playing does not count.
    bool isBusy() const { return m_opening.isBusy() || m_keeping.isBusy() || m_sought > 0; }

signals:
    void changed();
    /// The user asked for it to play.
    void started();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void followScene();
    void changeSource();
    void openVideo();
    void stopFeed();
    void computeNext();
    void showNext();
    void seekIfSettled();
    /// Pauses there.
    void freeze(int frame);
    void fail(const Error& error);
    int shownFrame() const;
    std::shared_ptr<const QueryFollower> follower();

    Session& m_session;
    RenderLoop& m_renderLoop;
    bool m_isHidden = false;
    bool m_isBlocked = false;
    bool m_isCovered = false;

    Source m_source; ///< The source's frame is left at 0.
    std::shared_ptr<const OpenVideo> m_video;
    bool m_playsVideo = false;
    bool m_cameraFailed = false;
    std::optional<QString> m_photoBeforeCamera;
    int m_startFrame = 0; ///< The Scene's, while playing.
    int m_sought = 0;

    std::shared_ptr<FrameFeed> m_feed;
    RunSpec m_computing;
    std::optional<ComputedFrame> m_ready;
    std::optional<LiveFrame> m_live; ///< The last that the RenderLoop was given.
    bool m_isLiveShown = true;
    /// A camera's pictures cannot be read again, so those that may be on screen are held.
    std::deque<std::shared_ptr<const Photo>> m_recent;
    QElapsedTimer m_clock;
    std::deque<qint64> m_shownTimes;

    bool m_follows = false;
    QString m_followerKey;
    Query m_followerPin;
    std::shared_ptr<const QueryFollower> m_follower;

    JobRunner m_opening;
    JobRunner m_keeping;
    JobRunner m_next{Priority::Awaited};
};

} // namespace vitrine
