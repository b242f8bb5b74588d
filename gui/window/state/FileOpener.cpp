#include "gui/window/state/FileOpener.h"

#include "core/checkpoint/Checkpoint.h"
#include "gui/draw/SvgWriter.h"
#include "gui/engine/KeptFiles.h"
#include "gui/engine/folder/FolderFeatures.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/teaching/ClassesFile.h"
#include "gui/engine/teaching/DataSet.h"
#include "gui/engine/teaching/PlacePictures.h"
#include "gui/export/Deck.h"
#include "gui/io/SafeFile.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/io/photos/WebPhoto.h"
#include "gui/scene/Text.h"
#include "gui/window/state/Dropped.h"
#include "gui/window/state/RestoredFigure.h"

#include <QDir>
#include <QFileInfo>
#include <QMimeData>
#include <QMimeDatabase>

namespace vitrine {
namespace {

/// A larger folder puts only its first few photos in the strip, and the gallery has the rest.
constexpr int mostPhotosInStrip = 100;
constexpr int firstPhotosInStrip = 3;

/// Weights with no config may lie among photos. That folder then opens as photos.
bool isModel(const QString& path)
{
    const QDir folder(path);
    if (folder.exists("config.json") || folder.exists("adapter_config.json"))
        return true;
    return looksLikeCheckpoint(toPath(path)) && std::ranges::none_of(folder.entryInfoList(QDir::Files), looksLikePhoto);
}

QString keepPasted(const QByteArray& bytes, const QString& stem)
{
    const QString suffix = QMimeDatabase().mimeTypeForData(bytes).preferredSuffix();
    return keepFile(keptFolder(), digestOf(bytes) + '/' + stem + '.' + suffix, bytes);
}

} // namespace

OpenPhoto openPhoto(CacheAccess& access, const QString& path)
{
    access.cache().reload(path);
    return {path, tryGetPhoto(access, {path, int(Source{path}.isVideo())})->thumbnail};
}

FileOpener::FileOpener(Session& session) : m_session(session)
{
    connect(&m_jobs, &JobQueue::failed, this, [this](const Error& error) {
        // A new message replaces the last, so it also names the files that failed before.
        const QString earlier = m_failed.isEmpty() ? QString() : " Also not opened: " + listText(m_failed) + '.';
        m_failed << photoTitle(QString::fromStdString(error.subject()));
        m_session.messages().report(
            {error.code(), error.subject(), error.cause(), error.remedy() + earlier.toStdString()});
    });
    enqueue([spared = session.preferences().recentFiles() + session.scene().fileNames()](const Progress&) {
        pruneKeptFiles(keptFolder(), spared);
        return [] {};
    });
}

bool FileOpener::canOpen(const QMimeData& data)
{
    return data.hasUrls() || data.hasImage() || !rawImageFormat(data).isEmpty() || !webAddress(data).isEmpty();
}

void FileOpener::open(const QMimeData& data)
{
    if (const QStringList paths = localFiles(data); !paths.isEmpty()) {
        open(paths);
        return;
    }
    m_failed.clear();
    const QString format = rawImageFormat(data);
    const QByteArray bytes = format.isEmpty() ? QByteArray() : data.data(format);
    const QImage pixels = bytes.isEmpty() ? data.imageData().value<QImage>() : QImage();
    const QUrl url = webAddress(data);
    if (bytes.isEmpty() && pixels.isNull() && url.isEmpty()) {
        m_session.messages().report(
            {Error::Code::Photo, {}, "There is no photo in that.", "Copy or drag a picture, a file or a link to one."});
        return;
    }
    enqueue([=, this](const Progress& progress) -> std::function<void()> {
        const bool isLink = bytes.isEmpty() && pixels.isNull();
        const QByteArray file = isLink            ? fetchPhoto(url, progress)
                                : bytes.isEmpty() ? encodeImage(normalisePhoto(pixels), "png")
                                                  : bytes;
        decodePhoto(file, isLink ? url.toDisplayString().left(200) : "The pasted picture", nullptr, forPreview({}));
        return [this, path = keepPasted(file, isLink ? "From the web" : "Pasted photo")] { open({path}); };
    });
}

void FileOpener::open(const QStringList& paths, bool keepsView)
{
    emit started();
    m_failed.clear();
    enqueue([this](const Progress&) { return [this] { m_showsNext = true; }; });
    for (const QString& path : paths)
        enqueue(pathJob(photoFile(path) == path && !shippedLessons().contains(path) && !isPlacePictures(path)
                            ? QDir::cleanPath(QFileInfo(literalPath(path)).absoluteFilePath())
                            : path,
                        paths.size() == 1, keepsView));
}

JobRunner::Job FileOpener::pathJob(const QString& path, bool isAlone, bool keepsView)
{
    const RunSpec& now = m_session.scene().run;
    FigureSurroundings known{m_session.preferences().recentFiles() +
                                 QStringList{now.labels, now.classes, m_session.folder()},
                             QStringList{now.model} + m_session.preferences().ownModels(), now.model};
    for (const OpenPhoto& photo : m_session.photos().all())
        known.files.prepend(photo.path);
    return [=, this](const Progress& progress) -> std::function<void()> {
        if (isModel(path))
            return [=, this] { m_session.setModel(path); };
        if (isLesson(path)) {
            const Lesson lesson = readLesson(path);
            checkViews(lesson, path);
            return [=, this] {
                if (!shippedLessons().contains(path))
                    m_session.preferences().noteRecent(path);
                emit lessonRead(lesson, path);
            };
        }
        if (path.endsWith(".npy", Qt::CaseInsensitive))
            return [=, this] { m_session.showOwnMap(path); };
        if (path.endsWith(classesSuffix, Qt::CaseInsensitive))
            return [=, this] { emit classesFound(path); };
        if (QFileInfo(path).isFile() && looksLikeDataSet(path))
            return [=, this] { emit zipFound(path); };
        if (const auto stored = readStoredScene(path)) {
            CacheAccess access(m_session.cache(), progress);
            return readFigure({*stored, path, known, access}, progress);
        }
        QStringList photos = expandFolders({isPlacePictures(path) ? placePicturesFolder(path, progress) : path});
        checkFolderSize(photos.size());
        const auto first = photos == QStringList{path} ? readPhotoAt(path, progress) : nullptr;
        const bool holdsWeights = !first && looksLikeCheckpoint(toPath(path));
        if (isAlone && photos.size() > mostPhotosInStrip)
            photos.resize(firstPhotosInStrip);
        return [=, this] {
            if (photoFile(path) == path && !isPlacePictures(path))
                m_session.preferences().noteRecent(path);
            if (!keepsView && (first || !isAlone))
                m_session.revealPhoto();
            if (first)
                return first();
            if (holdsWeights)
                m_session.messages().warn(
                    {{path.toStdString(), "The folder holds a model's weights as well. Only its photos were opened.",
                      "Drop the weight file itself to use the model."}});
            if (isAlone)
                m_session.setFolder(path);
            if (isAlone && !keepsView && !m_waitingScene)
                m_session.setPage(Page::Folder);
            std::vector<JobRunner::Job> readings;
            for (const QString& file : photos)
                readings.emplace_back([=, this](const Progress& later) { return readPhotoAt(file, later); });
            m_jobs.addFirst(readings);
        };
    };
}

std::function<void()> FileOpener::readPhotoAt(const QString& path, const Progress& progress)
{
    CacheAccess access(m_session.cache(), progress);
    return [=, this, photo = openPhoto(access, path)] {
        m_session.addPhoto(photo);
        if (!std::exchange(m_showsNext, false))
            return;
        if (std::optional<Scene> restored = std::exchange(m_waitingScene, std::nullopt)) {
            restored->run.photo.name = path;
            m_session.setScene(*restored);
        } else {
            m_session.edit([&](Scene& scene) { scene.run.photo.name = path; });
            if (Source{path}.isVideo())
                emit videoOpened();
        }
    };
}

std::function<void()> FileOpener::readFigure(RestoredFigure figure, const Progress& progress)
{
    const Scene& found = figure.scene();
    CacheAccess access(m_session.cache(), progress);
    std::vector<OpenPhoto> others;
    for (const QString& path : namesOf(Sources{found.comparePhoto} + found.figure.otherPhotos + found.figure.rows))
        if (!path.isEmpty())
            others.push_back(openPhoto(access, path));
    const auto addPhoto = found.run.photo.isEmpty() ? nullptr : readPhotoAt(found.run.photo.name, progress);

    return [=, this, figure = std::move(figure)] {
        if (const std::optional<Error> problem = figure.problem())
            m_session.messages().report(*problem);
        if (const QString model = figure.scene().run.model; model != m_session.scene().run.model)
            m_session.messages().warn(
                {{figure.path().toStdString(),
                  ("This is a figure that Vitrine exported, so its view was restored, with its own model, " +
                   modelTitle(model) + '.')
                      .toStdString(),
                  "Choose another model to see the photo through that."}});
        for (const OpenPhoto& other : others)
            m_session.addPhoto(other);
        m_showsNext = true;
        m_waitingScene = figure.scene();
        addPhoto ? addPhoto() : emit photoWanted(figure.photoInWords());
    };
}

void FileOpener::enqueue(JobRunner::Job job)
{
    m_jobs.add([job = std::move(job)] { return job; });
}

void FileOpener::cancel()
{
    m_jobs.cancel();
    m_waitingScene.reset();
}

} // namespace vitrine
