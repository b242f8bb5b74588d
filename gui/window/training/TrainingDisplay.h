#pragma once

#include "gui/window/state/Session.h"
#include "gui/window/training/TrainingJob.h"

#include <QTimer>
#include <QWidget>

namespace vitrine {

/// The Training view's figure, for a model that is still training. It is drawn off the window's thread.
class TrainingDisplay : public QWidget {
public:
    TrainingDisplay(Session& session, const TrainingJob& job);

    bool isBusy() const { return m_delay.isActive() || m_runner.isBusy(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent*) override { drawSoon(); }
    void showEvent(QShowEvent*) override { drawSoon(); }

private:
    /// A small model takes many steps a second, and drawing each would take the processor from it.
    void drawSoon();
    void draw();

    Session& m_session;
    const TrainingJob& m_job;
    QImage m_image;
    QTimer m_delay;
    JobRunner m_runner;
};

} // namespace vitrine
