#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/window/state/Session.h"

#include <QTimer>

namespace vitrine {

/// Notices when a file behind the figure changes on disk. It polls, since a model is many files, editors replace a file
/// instead of writing to it, and network drives send no notifications.
class FileWatcher : public QObject {
    Q_OBJECT
public:
    explicit FileWatcher(Session& session);

    /// The files that have a new, finished version.
    const QStringList& changedFiles() const { return m_changed; }
    void reload();

signals:
    void changed();

private:
    void check();
    void setChanged(const QStringList& files);

    Session& m_session;
    QHash<QString, QString> m_lastStamps;
    QStringList m_changed;
    QTimer m_timer;
    JobRunner m_runner;
};

} // namespace vitrine
