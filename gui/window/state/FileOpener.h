#pragma once

#include "gui/engine/jobs/JobQueue.h"
#include "gui/engine/lessons/Lesson.h"
#include "gui/window/state/Session.h"

class QMimeData;

namespace vitrine {

class RestoredFigure;

/// Decodes it as it is now, with a waiting CacheAccess.
OpenPhoto openPhoto(CacheAccess& access, const QString& path);

/// Everything that comes into the window: photos, videos, folders, links, pasted pixels, models, exported figures and
/// lessons. They are read one after another, off the window's thread, and a photo is added only once it has been
/// decoded.
class FileOpener : public QObject {
    Q_OBJECT
public:
    explicit FileOpener(Session& session);

    /// One folder by itself becomes that of the Folder page, which is shown unless the view is to stay.
    void open(const QStringList& paths, bool keepsView = false);
    static bool canOpen(const QMimeData& data);
    void open(const QMimeData& data);
    bool isBusy() const { return m_jobs.isBusy(); }
    void cancel();

signals:
    void started();
    /// An exported figure waits for this photo, and is restored with the next one that is opened.
    void photoWanted(const QString& name);
    void lessonRead(const vitrine::Lesson& lesson, const QString& path);
    /// A video has become the Scene's photo.
    void videoOpened();
    void classesFound(const QString& path);

    /// A zip, which can only be a data set.
    void zipFound(const QString& path);

private:
    void enqueue(JobRunner::Job job);
    JobRunner::Job pathJob(const QString& path, bool isAlone, bool keepsView);
    std::function<void()> readPhotoAt(const QString& path, const Progress& progress);
    std::function<void()> readFigure(RestoredFigure figure, const Progress& progress);

    Session& m_session;
    QStringList m_failed; ///< The files of this batch that could not be opened.
    std::optional<Scene> m_waitingScene;
    bool m_showsNext = false; ///< The first photo of a batch that can be read is shown.
    JobQueue m_jobs;
};

} // namespace vitrine
