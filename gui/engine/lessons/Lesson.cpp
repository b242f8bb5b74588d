#include "gui/engine/lessons/Lesson.h"

#include "gui/engine/KeptFiles.h"
#include "gui/engine/Photo.h"
#include "gui/engine/folder/Folder.h"
#include "gui/engine/lessons/SlideModels.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/video/VideoFrames.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/io/photos/SharedPhoto.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"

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

/// Gives each of the scene's models the name that `rename` finds for a run of it.
void renameModels(Scene& scene, CacheAccess* access, const std::function<QString(const RunSpec&, CacheAccess&)>& rename)
{
    Cache cache;
    CacheAccess own(cache);
    const std::vector<RunSpec> runs = scene.runs();
    for (QString* model : scene.models()) {
        const auto run = std::ranges::find(runs, *model, &RunSpec::model);
        *model = rename(run == runs.end() ? RunSpec{.model = *model} : *run, access ? *access : own);
    }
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

bool showsNoPhoto(const Scene& scene)
{
    return scene.kind() == SceneKind::Text && !scene.figure.hasPicture;
}

Slide captureSlide(const Scene& scene, const SourceFiles& shown, CacheAccess* access)
{
    Slide slide{.scene = scene};
    slide.scene.sheet = {};
    if (!isBuiltInFolder(scene.figure.folder))
        resetSettings(Setting::OfFolder, slide.scene);
    if (showsNoPhoto(scene))
        slide.scene.run.photo.name = samples()[0].path();
    renameModels(slide.scene, access, [&](const RunSpec& run, CacheAccess& reading) {
        if (std::ranges::any_of(
                shown, [&](const SourceFile& source) { return source.name == run.model && source.hasChanged(); }))
            throw makeError(
                Error::Code::Read, modelTitle(run.model),
                "The model has changed on disk. A slide holds no weights, so it would not show what is on screen.",
                "Reload the model, and add the slide again.");
        return slideModelName(run, reading);
    });
    Cache cache;
    CacheAccess own(cache);
    // A slide holds one frame of a video, of a stack or of a camera that is paused. A live camera stays live.
    for (Source* photo : slide.scene.photos()) {
        const Source meant = photo->beside(scene.run.photo);
        *photo = {meant.name};
        if (meant.isVideo() || (meant.isCamera() && meant.frame > 0)) {
            const FrameFile file = frameFile(access ? *access : own, meant);
            photo->name = slide.hold(file.name, file.png);
        } else if (photoFile(meant.name) == meant.name) {
            const QByteArray bytes = bytesAsRead(shown, meant.name, maximumLessonBytes);
            PhotoOptions options = scene.run.photoOptions();
            options.frame = meant.isInStep ? std::min(meant.frame, framesInPhoto(meant.name)) : meant.frame;
            // A stack is large, and a DICOM file has the patient's fields, so neither goes even into a draft.
            photo->name = mayBeStack(bytes) ? slide.hold(photoTitle(meant.name) + ".png",
                                                         photoToShare(bytes, meant.name, options).bytes)
                                            : slide.hold(photoTitle(meant.name), bytes);
        }
    }
    for (QString* path : slide.scene.dataFiles())
        *path = slide.hold(photoTitle(*path), bytesAsRead(shown, *path, maximumLessonBytes));
    return slide;
}

Lesson withoutPrivateData(Lesson lesson)
{
    std::map<std::pair<QString, QString>, SharedPhoto> known;
    for (Slide& slide : lesson.slides) {
        const QMap<QString, QByteArray> held = std::exchange(slide.files, {});
        Scene& scene = slide.scene;
        const bool showsNames = !scene.comparePhoto.isEmpty() || !scene.figure.otherPhotos.isEmpty();
        const std::vector<QString*> dataFiles = scene.dataFiles();
        const QString options = cacheKey(setting::levels.get(scene), setting::bands.get(scene), scene.run.photo.frame);
        for (QString* key : scene.files()) {
            if (!held.contains(*key))
                continue;
            const QString name = key->section('/', -1);
            // A lesson that another program wrote may hold a whole video.
            if (std::ranges::count(dataFiles, key) > 0 || Source{name}.isVideo()) {
                *key = slide.hold(neutralName("File " + digestOf(held[*key]).left(4), name), held[*key]);
                continue;
            }
            SharedPhoto& shared = known[{*key, options}];
            if (shared.bytes.isEmpty())
                shared = photoToShare(held[*key], name, scene.run.photoOptions());
            const bool isShown = showsNames && key != &scene.run.joinedPhoto.name && key != &scene.run.pastedPhoto.name;
            *key = slide.hold(isShown ? name : "Photo " + digestOf(shared.bytes).left(4) + '.' + shared.suffix,
                              shared.bytes);
        }
    }
    return lesson;
}

Lesson withoutNotes(Lesson lesson)
{
    for (Slide& slide : lesson.slides) {
        slide.notes.clear();
        slide.answer.clear();
    }
    lesson.student.clear();
    return lesson;
}

bool Lesson::hasQuestions() const
{
    return std::ranges::any_of(slides, [](const Slide& slide) { return !slide.question.isEmpty(); });
}

Lesson handInOf(Lesson lesson, const QString& student)
{
    std::erase_if(lesson.slides, [](const Slide& slide) { return slide.question.isEmpty(); });
    for (Slide& slide : lesson.slides)
        slide.notes.clear();
    lesson.student = student;
    return lesson;
}

QStringList filesWithBurnedInText(const Lesson& lesson)
{
    const QMap<QString, QByteArray> files = lesson.files();
    QStringList keys = files.keys();
    keys.removeIf([&](const QString& key) { return !declaresBurnedInText(files[key], key); });
    return keys;
}

Scene placeSlide(const Slide& slide, const SlideSurroundings& surroundings, CacheAccess* access)
{
    Scene scene = slide.scene;
    renameModels(scene, access, [&](const RunSpec& run, CacheAccess& reading) {
        return placeModel(run, surroundings.models, reading);
    });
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
