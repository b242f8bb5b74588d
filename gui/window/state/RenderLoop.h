#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/window/state/Session.h"

namespace vitrine {

/// Keeps the Session's RenderedFigure in step with its Scene, off the window's thread. One thread draws from what the
/// cache holds; the other computes what that drawing found missing, after which it is drawn again.
class RenderLoop : public QObject {
    Q_OBJECT
public:
    explicit RenderLoop(Session& session);

    void setViewport(const Viewport& viewport);
    /// See Viewport::slideTitle. It waits for the next drawing, so that a title never stands over another slide.
    void setSlideTitle(const std::optional<QString>& title) { m_slideTitle = title; }
    /// Likewise.
    void setHidden(HiddenPart hidden) { m_hidden = hidden; }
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
    /// It could not be drawn, or was cancelled.
    void abandoned(const vitrine::Scene& scene);

private:
    void startFirstOf(const std::vector<CacheAccess::PendingJob>& pendingJobs, const Scene& scene);
    void fail(const Scene& scene, const Error& error);
    void goBack();

    Session& m_session;
    Viewport m_viewport;
    std::optional<QString> m_slideTitle;
    HiddenPart m_hidden = HiddenPart::None;
    bool m_isStale = false;
    Scene m_drawScene;
    Scene m_workScene; ///< The newest that needs the work in progress.
    QString m_workKey;
    std::optional<Scene> m_lastShown;
    QString m_lastTitle;
    HiddenPart m_lastHidden = HiddenPart::None;
    std::optional<Scene> m_abandoned;
    std::vector<std::shared_ptr<CacheAccess>> m_held; ///< Keeps results in the cache until they have been drawn.
    JobRunner m_draw;
    JobRunner m_work;
    JobRunner m_trim;
};

} // namespace vitrine
