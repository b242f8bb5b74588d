#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/window/state/Session.h"
#include "gui/window/widgets/Widgets.h"

#include <QElapsedTimer>

class QProgressBar;

namespace vitrine {

/// Offers the model that the scene lacks, and downloads one model at a time. Nothing starts without a click.
class DownloadBar : public QFrame {
    Q_OBJECT
public:
    DownloadBar(Session& session, QAction* openLocalModel);

    /// The model is used once it has arrived.
    void download(const QString& name);
    void cancel();
    /// The model on its way, or nothing.
    QString downloading() const { return m_runner.isBusy() ? m_name : QString(); }

signals:
    void changed();
    void progressed(const QString& amount);

private:
    void refresh();
    void showProgress(qint64 done, qint64 total);

    Session& m_session;
    QString m_name;
    QElapsedTimer m_clock;
    qint64 m_startBytes = -1;
    QLabel* m_title = makeLabel({}, 14, QFont::DemiBold);
    QLabel* m_detail = makeLabel({}, 13, QFont::Normal, "muted");
    QLabel* m_amount = makeLabel({}, 14, QFont::DemiBold);
    QLabel* m_timeLeft = makeLabel({}, 14, QFont::Normal, "muted");
    QProgressBar* m_bar;
    QWidget* m_meter;
    QPushButton* m_start = makeButton("Download", "main", "download");
    QPushButton* m_cancel = makeButton("Cancel");
    JobRunner m_runner;
};

} // namespace vitrine
