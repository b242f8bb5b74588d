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

/// Keeps the Session's RenderedFigure in step with its Scene, off the window's thread. One job draws from what the
/// cache holds; another computes what that drawing found missing, after which it is drawn again.
class RenderLoop : public QObject {
    Q_OBJECT
public:
    explicit RenderLoop(Session& session);

    void setViewport(const Viewport& viewport);
    /// A figure is not shown if `veto` returns true for its run.
    void setVeto(std::function<bool(const Run&)> veto) { m_veto = std::move(veto); }
    /// The frame waits for the next drawing. The live camera is not drawn until it has one.
    void setLiveFrame(std::optional<LiveFrame> frame) { m_live = std::move(frame); }
    void draw();
    bool isWorking() const { return m_work.isBusy(); }
    /// The figure shows the Scene, and nothing more is coming.
    bool isSettled() const { return !m_work.isBusy() && !m_draw.isBusy(); }
    bool isFreeingMemory() const { return m_trim.isBusy(); }
    /// Stops all work on the Scene until it changes. Meanwhile only its photo is drawn, or with `keepsFigure` as much
    /// of its figure as there is. Returns false if that Scene had been abandoned already.
    bool abandon(bool keepsFigure);

signals:
    /// The share runs from 0 to 1 while work is under way.
    void progressed(double share);
    /// The live frame is on screen, with nothing missing.
    void liveFrameShown(int frame);
    /// A figure with a run is about to be shown.
    void drew(const vitrine::Scene& scene, const std::optional<vitrine::SlideDress>& dress);
    /// The Session's Scene could not be drawn.
    void failed(const vitrine::Error& error);

private:
    void startFirstOf(const CacheAccess& drawing, const Scene& scene);
    void fail(const Scene& scene, const Error& error);

    Session& m_session;
    Viewport m_viewport;
    std::function<bool(const Run&)> m_veto;
    std::optional<LiveFrame> m_live;
    bool m_isStale = false;
    Scene m_drawScene;
    Scene m_workScene; ///< The newest that needs the work in progress.
    QString m_workKey;
    std::optional<Scene> m_abandoned;
    bool m_keepsFigure = false;
    std::vector<std::shared_ptr<CacheAccess>> m_held; ///< Keeps results in the cache until they have been drawn.
    JobRunner m_draw{Priority::Awaited};
    JobRunner m_work{Priority::Awaited};
    JobRunner m_trim{Priority::Background};
};

} // namespace vitrine
