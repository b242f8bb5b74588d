#include "gui/engine/lessons/Lesson.h"

#include "gui/engine/KeptFiles.h"
#include "gui/engine/Photo.h"
#include "gui/engine/models/Catalog.h"
#include "gui/io/Text.h"
#include "gui/io/photos/PhotoReader.h"

#include <QDir>
#include <QRegularExpression>

namespace vitrine {
namespace {

/// One part of a path, whatever `name` holds.
QString harmlessName(QString name)
{
    static const QRegularExpression special(R"([/\\:\p{Cc}]|\A\.*\z)");
    name = QString::fromUtf8(name.toUtf8()).replace(special, "_");
    while (name.toUtf8().size() > 200) // The end holds the extension.
        name.remove(0, name[0].isHighSurrogate() ? 2 : 1);
    return name.count('.') == name.size() ? "_" : name;
}

/// Most weight files are called "model", so the folder tells them apart.
QString localModelName(const QString& path)
{
    const QFileInfo model(QDir::cleanPath(QFileInfo(path).absoluteFilePath()));
    return localModelPrefix +
           (model.isDir() ? model.fileName() : model.dir().dirName() + " (" + model.fileName() + ')');
}

QString placeModel(const QString& name, const QStringList& atHand)
{
    if (name.startsWith(localModelPrefix)) {
        for (const QString& path : atHand)
            if (QFileInfo::exists(path) && localModelName(path) == name)
                return path;
        throw makeError(Error::Code::Model, name.mid(localModelPrefix.size()),
                        "The slide was made with this local model, which a lesson knows only by name.",
                        "Open the model in the window, or name it with --model, and try again.");
    }
    if (!QFileInfo::exists(name))
        return name;
    // modelSource prefers a folder to a catalog name, which would let a lesson open a local folder of its choice.
    const auto entry = std::ranges::find(catalog(), name, &CatalogEntry::name);
    if (entry != catalog().end() && !QFileInfo::exists(entry->repo))
        return entry->repo;
    throw makeError(Error::Code::Model, name, "The slide names this hub model, but a file here has the same name.",
                    "Start Vitrine from another folder.");
}

} // namespace

QString Slide::hold(const QString& name, const QByteArray& bytes)
{
    QString key = "files/" + digestOf(bytes) + '/' + harmlessName(name);
    files[key] = bytes;
    return key;
}

QMap<QString, QByteArray> Lesson::files() const
{
    QMap<QString, QByteArray> all;
    for (const Slide& slide : slides)
        all.insert(slide.files);
    return all;
}

Slide captureSlide(const Scene& scene, const SourceFiles& shown)
{
    Slide slide{.scene = scene};
    slide.scene.sheet = {};
    for (QString* model : {&slide.scene.run.model, &slide.scene.compareModel}) {
        if (model->isEmpty())
            continue;
        if (std::ranges::any_of(shown,
                                [&](const SourceFile& source) { return source.name == *model && source.hasChanged(); }))
            throw makeError(
                Error::Code::Read, modelTitle(*model),
                "The model has changed on disk. A slide holds no weights, so it would not show what is on screen.",
                "Reload the model, and add the slide again.");
        const QString repo = modelSource(*model).repo;
        const auto entry = std::ranges::find(catalog(), repo, &CatalogEntry::repo);
        *model = repo.isEmpty() ? localModelName(*model) : entry == catalog().end() ? repo : entry->name;
    }
    for (QString* path : slide.scene.files()) {
        if (photoFile(*path) != *path)
            continue;
        const QByteArray bytes = bytesAsRead(shown, *path, maximumLessonBytes);
        const QByteArray shared = photoBytesToShare(bytes, *path); // Without a DICOM file's patient fields.
        *path = slide.hold(photoTitle(*path) + (shared == bytes ? "" : ".png"), shared);
    }
    return slide;
}

Scene placeSlide(const Slide& slide, const SlideSurroundings& surroundings)
{
    Scene scene = slide.scene;
    for (QString* model : {&scene.run.model, &scene.compareModel})
        if (!model->isEmpty())
            *model = placeModel(*model, surroundings.models);
    for (QString* path : scene.files()) {
        if (!slide.files.contains(*path))
            continue;
        const QString name = path->section('/', -1);
        const QByteArray bytes = slide.files[*path];
        const auto open = std::ranges::find_if(surroundings.photos, [&](const QString& photo) {
            QFile file(photo);
            return QFileInfo(photo).fileName() == name && file.size() == bytes.size() &&
                   file.open(QIODevice::ReadOnly) && file.readAll() == bytes;
        });
        *path = open != surroundings.photos.end() ? *open : keepFile(surroundings.folder, path->section('/', 1), bytes);
    }
    return scene;
}

} // namespace vitrine
