#include "gui/window/lessons/Draft.h"

#include "gui/engine/KeptFiles.h"
#include "gui/engine/lessons/Manifest.h"
#include "gui/io/FileNames.h"
#include "gui/io/SafeFile.h"
#include "gui/io/UserFolders.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

namespace vitrine {
namespace {

QDir draftsFolder()
{
    return {dataFolder() + "/drafts"};
}

} // namespace

Draft::Draft() : Draft(draftsFolder().filePath(QUuid::createUuid().toString(QUuid::Id128))) {}

// The lock lies beside the folder, so that it can be taken before there is anything to find.
Draft::Draft(const QString& folder) : m_folder(folder), m_lock(folder + ".lock")
{
    m_lock.setStaleLockTime(0); // The lock expires when its process ends, never by age.
}

std::unique_ptr<Draft> Draft::abandoned()
{
    for (const QFileInfo& folder : draftsFolder().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
        std::unique_ptr<Draft> draft(new Draft(folder.filePath()));
        if (!draft->m_lock.tryLock(0))
            continue;
        if (QFileInfo::exists(draft->m_folder + '/' + manifestName))
            return draft;
        draft->clear();
    }
    return nullptr;
}

void Draft::write(std::function<void()> work)
{
    if (!m_runner) {
        m_runner = std::make_unique<JobRunner>();
        connect(m_runner.get(), &JobRunner::failed, this, &Draft::failed);
    }
    m_lastWrite = std::move(work);
    // The job ignores cancelling: otherwise steady typing would keep it from ever finishing.
    m_runner->start([work = m_lastWrite](const Progress&) {
        work();
        return [] {};
    });
}

void Draft::flush()
{
    if (!isBusy())
        return;
    m_runner.reset();
    try {
        m_lastWrite();
    } catch (const std::exception&) { // The program is ending, and the draft before this one is still whole.
    }
}

void Draft::keep(const Lesson& lesson, const LessonOrigin& origin)
{
    if (!m_lock.isLocked() && draftsFolder().mkpath("."))
        m_lock.tryLock(0);
    write([lesson, origin, folder = m_folder] {
        QDir().mkpath(folder);
        const QMap<QString, QByteArray> files = lesson.files();
        for (auto file = files.begin(); file != files.end(); ++file)
            keepFile(folder, file.key(), file.value());
        writeFile(folder + "/origin.json",
                  QJsonDocument(QJsonObject{{"path", origin.path}, {"stamp", origin.stamp}}).toJson());
        writeFile(folder + '/' + manifestName, toManifest(lesson)); // Last, so that it never names a missing file.
    });
}

void Draft::clear()
{
    if (!m_runner && !m_lock.isLocked())
        return;
    write([folder = m_folder] {
        QFile::remove(folder + '/' + manifestName);
        QDir(folder).removeRecursively();
    });
}

Lesson Draft::read() const
{
    const auto entry = [this](const QString& name) {
        return readFile(m_folder + '/' + storablePath(name), maximumLessonBytes);
    };
    return lessonFromManifest(entry(manifestName), entry, m_folder);
}

LessonOrigin Draft::origin() const
{
    QFile file(m_folder + "/origin.json");
    const QJsonDocument json = QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : "");
    return {json["path"].toString(), json["stamp"].toString()};
}

} // namespace vitrine
