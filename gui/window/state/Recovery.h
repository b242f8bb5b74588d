#pragma once

#include "gui/window/state/RenderLoop.h"

namespace vitrine {

/// Decides what the window does when a Scene cannot be drawn or its work is cancelled. It answers from what was kept,
/// drops a kept setting that no longer fits, or goes back to the last Scene that was drawn.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(Session& session, RenderLoop& renderLoop);

    /// Gives up on the work, and goes back to the scene that is on screen.
    void cancel();

signals:
    /// The Scene could not be drawn, or was cancelled.
    void abandoned(const vitrine::Scene& scene);

private:
    void recover(const Error& error);
    void goBack();
    /// New weights have an old name, so its former figure is no longer one to go back to.
    void forgetAnswers();

    Session& m_session;
    RenderLoop& m_renderLoop;
    std::optional<Scene> m_lastShown;
    SlideDress m_lastDress;
};

} // namespace vitrine
