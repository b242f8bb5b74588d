#include "gui/window/Intake.h"

#include "gui/figures/SvgWriter.h"
#include "gui/io/PhotoReader.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Text.h"
#include "gui/io/WebPhoto.h"
#include "gui/window/Dropped.h"
#include "gui/window/teaching/Teaching.h"

#include <QCryptographicHash>
#include <QDir>
#include <QMimeData>
#include <QMimeDatabase>
#include <QStandardPaths>

namespace vitrine {
namespace {

bool isModel(const QFileInfo& file)
{
    if (file.isDir())
        return QFileInfo::exists(file.filePath() + "/config.json");
    return QStringList{"safetensors", "bin", "pth", "pt"}.contains(file.suffix().toLower());
}

/// A photo that came without a file gets one, so that it can be reopened and named in a command.
QString keepBytes(const QByteArray& bytes, const QString& stem)
{
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::CacheLocation) + "/pasted/" +
                      QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(16));
    folder.mkpath(".");
    QString path = folder.filePath(stem + '.' + QMimeDatabase().mimeTypeForData(bytes).preferredSuffix());
    writeFile(path, bytes);
    return path;
}

} // namespace

Intake::Intake(Session& session) : m_session(session)
{
    connect(&m_lane, &Lane::failed, this, [this](const Error& error) {
        emit m_session.problem(error);
        next();
    });
}

bool Intake::canOpen(const QMimeData& data)
{
    return data.hasUrls() || data.hasImage() || !rawImageFormat(data).isEmpty() || !webAddress(data).isEmpty();
}

void Intake::open(const QMimeData& data)
{
    if (const QStringList paths = localFiles(data); !paths.isEmpty()) {
        open(paths);
        return;
    }
    const QString format = rawImageFormat(data);
    const QByteArray bytes = format.isEmpty() ? QByteArray() : data.data(format);
    const QImage pixels = bytes.isEmpty() ? data.imageData().value<QImage>() : QImage();
    const QUrl url = webAddress(data);
    if (bytes.isEmpty() && pixels.isNull() && url.isEmpty()) {
        emit m_session.problem(
            {Error::Code::Photo, {}, "There is no photo in that.", "Copy or drag a picture, a file or a link to one."});
        return;
    }
    enqueue([=, this](const Progress& progress) -> std::function<void()> {
        const bool isLink = bytes.isEmpty() && pixels.isNull();
        const QByteArray file = isLink            ? fetchPhoto(url, progress)
                                : bytes.isEmpty() ? encodeImage(normalisePhoto(pixels), "png")
                                                  : bytes;
        decodePhoto(file, isLink ? url.toDisplayString().left(200) : "The pasted picture");
        return [this, path = keepBytes(file, isLink ? "From the web" : "Pasted photo")] { open({path}); };
    });
}

void Intake::open(const QStringList& paths)
{
    emit started();
    enqueue([this](const Progress&) { return [this] { m_showsNext = true; }; });
    for (const QString& path : paths)
        enqueue(pathJob(photoFile(path) == path ? QFileInfo(path).absoluteFilePath() : path));
}

Lane::Job Intake::pathJob(const QString& path)
{
    QStringList known = m_session.recentFiles();
    for (const OpenPhoto& photo : m_session.photos())
        known.prepend(photo.path);
    return [=, this](const Progress& progress) -> std::function<void()> {
        if (isModel(QFileInfo(path)))
            return [=, this] { m_session.setModel(path); };
        if (path.endsWith(".vitrine-classes", Qt::CaseInsensitive))
            return [=, this] { takeClasses(m_session, path); };
        if (const auto stored = readStoredScene(path))
            return readFigure(*stored, path, known, progress);
        const QStringList photos = expandFolders({path});
        const auto first = photos == QStringList{path} ? readPhotoAt(path, progress) : nullptr;
        return [=, this] {
            if (photoFile(path) == path)
                m_session.noteRecent(path);
            if (first)
                return first();
            if (takeClasses(m_session, path))
                return;
            for (auto photo = photos.rbegin(); photo != photos.rend(); ++photo)
                m_queue.emplace_front(
                    [this, file = *photo](const Progress& later) { return readPhotoAt(file, later); });
        };
    };
}

std::function<void()> Intake::readPhotoAt(const QString& path, const Progress& progress)
{
    Inquiry inquiry(m_session.cache(), progress);
    const QImage pixels = wantPhoto(inquiry, path)->pixels;
    const int side = std::min(pixels.width(), pixels.height() * 6 / 5);
    QRect middle(0, 0, std::max(1, side), std::max(1, side * 5 / 6));
    middle.moveCenter(pixels.rect().center());
    const QImage thumbnail =
        pixels.copy(middle).scaled(384, 320).scaled(96, 80, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    return [=, this] {
        m_session.addPhoto({path, thumbnail});
        if (!std::exchange(m_showsNext, false))
            return;
        Scene scene = std::exchange(m_waitingScene, std::nullopt).value_or(m_session.scene());
        scene.run.photo = path;
        m_session.setScene(scene);
    };
}

std::function<void()> Intake::readFigure(const StoredScene& stored, const QString& path, const QStringList& known,
                                         const Progress& progress)
{
    Scene scene = stored.scene;
    if (!scene.figure.view.isEmpty())
        viewNamed(scene.figure.view);
    const QDir beside = QFileInfo(path).dir();
    const auto find = [&](const QString& setting, const QString& name) {
        QStringList candidates{photoFile(name) == name ? beside.filePath(name) : name};
        for (const QString& other : known)
            candidates << other << (QFileInfo(other).isDir() ? QDir(other) : QFileInfo(other).dir()).filePath(name);
        candidates.removeDuplicates();
        return stored.findPhoto(setting, candidates).value_or(QString());
    };
    const QString photo = find("photo", scene.run.photo);
    scene.comparePhoto = find("compare-photo", scene.comparePhoto);
    scene.run.joinedPhoto = find("join", scene.run.joinedPhoto);
    const auto addPhoto = photo.isEmpty() ? nullptr : readPhotoAt(photo, progress);
    const auto addOther = scene.comparePhoto.isEmpty() ? nullptr : readPhotoAt(scene.comparePhoto, progress);

    return [=, this]() mutable {
        // The figure knows these only by name. One that is at hand under that name stands in; others are reported.
        QStringList lost;
        const auto resolve = [&](QString& name, QStringList paths, const QString& otherwise) {
            paths << beside.filePath(name);
            const auto found = std::ranges::find_if(paths, [&](const QString& file) {
                return QFileInfo(file).fileName() == name && QFileInfo::exists(file);
            });
            if (found == paths.end())
                lost << name;
            name = found == paths.end() ? otherwise : *found;
        };
        if (stored.localModels.contains(scene.run.model))
            resolve(scene.run.model, m_session.ownModels(), m_session.scene().run.model);
        if (stored.localModels.contains(scene.compareModel))
            resolve(scene.compareModel, m_session.ownModels(), {});
        if (!scene.run.labels.isEmpty())
            resolve(scene.run.labels, {m_session.scene().run.labels}, {});
        if (!stored.scene.comparePhoto.isEmpty() && !addOther)
            lost << stored.scene.comparePhoto;
        if (!stored.scene.run.joinedPhoto.isEmpty() && scene.run.joinedPhoto.isEmpty())
            lost << stored.scene.run.joinedPhoto;
        if (!lost.isEmpty())
            emit m_session.problem(makeError(Error::Code::Read, path,
                                             "It was made with " + lost.join(" and ") + ", which was not found.",
                                             "Open that, then drop the figure again."));

        m_showsNext = false;
        if (addOther)
            addOther();
        m_showsNext = true;
        m_waitingScene = scene;
        addPhoto ? addPhoto() : emit photoWanted(stored.scene.run.photo);
    };
}

void Intake::enqueue(Lane::Job job)
{
    m_queue.push_back(std::move(job));
    if (!m_lane.isBusy())
        next();
}

void Intake::next()
{
    if (m_queue.empty() || m_lane.isBusy())
        return;
    m_lane.start([this, job = m_queue.front()](const Progress& progress) {
        return [this, then = job(progress)] {
            then();
            next();
        };
    });
    m_queue.pop_front();
}

void Intake::cancel()
{
    m_queue.clear();
    m_lane.cancel();
    m_waitingScene.reset();
}

} // namespace vitrine
