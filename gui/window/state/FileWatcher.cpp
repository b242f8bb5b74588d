#include "gui/window/state/FileWatcher.h"

namespace vitrine {

FileWatcher::FileWatcher(Session& session) : m_session(session)
{
    connect(&m_timer, &QTimer::timeout, this, &FileWatcher::check);
    m_timer.start(1000);
}

void FileWatcher::check()
{
    if (m_runner.isBusy())
        return;
    m_runner.start([this, sources = m_session.rendered().sources, last = m_lastStamps](const Progress&) {
        QHash<QString, QString> stamps;
        QStringList files;
        for (const SourceFile& source : sources) {
            // A file that differs from the last check too is still being written.
            const QString now = stamps[source.name] = source.currentStamp();
            if (!now.isEmpty() && now != source.stamp && now == last.value(source.name) && !files.contains(source.name))
                files << source.name;
        }
        return [=, this] {
            m_lastStamps = stamps;
            setChanged(files);
        };
    });
}

void FileWatcher::reload()
{
    m_runner.cancel();
    m_lastStamps.clear();
    m_session.reload();
    setChanged({});
}

void FileWatcher::setChanged(const QStringList& files)
{
    if (std::exchange(m_changed, files) != files)
        emit changed();
}

} // namespace vitrine
