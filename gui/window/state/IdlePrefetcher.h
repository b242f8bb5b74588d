#pragma once

#include "gui/window/state/RenderLoop.h"

#include <QTimer>

namespace vitrine {

/// Once the window has come to rest, computes what the Explain page opens with: the top class's gradients. It does so
/// once for each run, and gives way to any other work.
class IdlePrefetcher : public QObject {
    Q_OBJECT
public:
    IdlePrefetcher(Session& session, const RenderLoop& renderLoop);

    /// Whether the prefetcher is computing, or waiting to.
    bool isBusy() const { return m_delay.isActive() || m_work.isBusy(); }

private:
    void start();

    Session& m_session;
    const RenderLoop& m_renderLoop;
    QString m_doneKey; ///< The readOutKey of the last run that needs no more.
    QTimer m_delay;
    JobRunner m_work{Priority::Background};
};

} // namespace vitrine
