#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/window/state/Session.h"

namespace vitrine {

/// A frame of a moving picture, whose forward pass has been run. It stands in for the Scene's own frame, for as long as
/// the Scene keeps the photo and the frame that it started from.
struct LiveFrame {
    QString photo;
    int startFrame = 0;
    int frame = 0;
    Query pin;                           ///< While this is the Scene's query,
    Query followed;                      ///< this one is shown.
    std::shared_ptr<CacheAccess> access; ///< Holds its results and its Smoothing; or null.

    Scene appliedTo(Scene scene) const;
};

/// Keeps the Session's RenderedFigure in step with its Scene, off the window's thread. One thread draws from what the
/// cache holds; the other computes what that drawing found missing, after which it is drawn again.
class RenderLoop : public QObject {
    Q_OBJECT
public:
    explicit RenderLoop(Session& session);

    void setViewport(const Viewport& viewport);
    /// See Viewport::slide. It waits for the next drawing, so that a title never stands over another slide.
    void setSlide(const std::optional<SlideDress>& slide) { m_slide = slide; }
    /// Likewise. The live camera is not drawn until it has one.
    void setLiveFrame(std::optional<LiveFrame> frame) { m_live = std::move(frame); }
    void draw();
    bool isWorking() const { return m_work.isBusy(); }
    /// The figure shows the Scene, and nothing more is coming.
    bool isSettled() const { return !m_work.isBusy() && !m_draw.isBusy(); }
    bool isFreeingMemory() const { return m_trim.isBusy(); }
    /// Gives up on the work, and goes back to the scene that is on screen.
    void cancel();

signals:
    /// From 0 to 1 while working.
    void progressed(double share);
    /// That live frame is on screen, with nothing missing.
    void liveFrameShown(int frame);
    /// It could not be drawn, or was cancelled.
    void abandoned(const vitrine::Scene& scene);

private:
    void startFirstOf(const CacheAccess& drawing, const Scene& scene);
    void fail(const Scene& scene, const Error& error);
    void goBack();
    /// For new weights under an old name, whose former figure is no longer one to go back to.
    void forgetAnswers();

    Session& m_session;
    Viewport m_viewport;
    std::optional<SlideDress> m_slide;
    std::optional<LiveFrame> m_live;
    bool m_isStale = false;
    Scene m_drawScene;
    Scene m_workScene; ///< The newest that needs the work in progress.
    QString m_workKey;
    std::optional<Scene> m_lastShown;
    SlideDress m_lastSlide;
    std::optional<Scene> m_abandoned;
    std::vector<std::shared_ptr<CacheAccess>> m_held; ///< Keeps results in the cache until they have been drawn.
    JobRunner m_draw;
    JobRunner m_work;
    JobRunner m_trim;
};

} // namespace vitrine
