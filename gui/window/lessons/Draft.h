#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/engine/lessons/Lesson.h"

#include <QLockFile>

namespace vitrine {

/// The file that a lesson was read from or saved to.
struct LessonOrigin {
    QString path;  ///< Empty for a new lesson.
    QString stamp; ///< The file had this fileStamp() when it was read.
};

/// Unsaved work on disk: a folder laid out as a lesson's zip is, so that an edit rewrites only the list of slides.
/// It is locked while its program runs, which tells another copy's work from what a crash left.
class Draft : public QObject {
    Q_OBJECT
public:
    Draft();
    ~Draft() override { flush(); }
    /// The newest that a crash left, or nothing. It stays on disk unless it is cleared.
    static std::unique_ptr<Draft> abandoned();

    // These two work in the background.
    void keep(const Lesson& lesson, const LessonOrigin& origin);
    void clear();
    /// Returns once the disk has the last of those.
    void flush();
    bool isBusy() const { return m_runner && m_runner->isBusy(); }

    Lesson read() const;
    LessonOrigin origin() const;

signals:
    void failed(const vitrine::Error& error);

private:
    explicit Draft(const QString& folder);
    void write(std::function<void()> work);

    QString m_folder;
    QLockFile m_lock;
    std::function<void()> m_lastWrite;
    std::unique_ptr<JobRunner> m_runner;
};

} // namespace vitrine
