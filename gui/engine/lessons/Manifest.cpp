#include "gui/engine/lessons/Manifest.h"

#include "gui/engine/Photo.h"
#include "gui/engine/folder/Folder.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/io/hub/Hub.h"
#include "gui/scene/SceneJson.h"
#include "gui/scene/Text.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <cmath>

namespace vitrine {
namespace {

constexpr int lessonVersion = 2;
constexpr auto lessonFormat = "vitrine-lesson";

/// Returns the stored names, in the order of HiddenPart.
QStringList hiddenPartNames()
{
    return {"nothing", "predictions", "map", "both"};
}

/// How many patches "R,C:R,C" covers; 1 for any other value.
double patchesInRange(const QString& value)
{
    const QStringList numbers = value.left(64).replace(':', ',').split(',');
    const auto side = [&](int axis) { return std::abs(double(numbers[axis].toInt()) - numbers[axis + 2].toInt()) + 1; };
    return numbers.size() == 4 ? side(0) * side(1) : 1;
}

/// Checked before any setting is parsed, since a short mask range can expand to many patches.
void checkSlideLimits(const QJsonArray& slides, const QString& source)
{
    checkLessonLimit(slides.size(), maximumSlides, "slides", source);
    double values = 0;
    for (const QJsonValue slide : slides) {
        checkLessonLimit(slide["title"].toString().size(), maximumSlideTitle, "characters in a title", source);
        checkLessonLimit(slide["notes"].toString().size(), maximumSlideNotes, "characters in a slide's notes", source);
        checkLessonLimit(slide["question"].toString().size(), maximumQuestion, "characters in a question", source);
        checkLessonLimit(slide["answer"].toString().size(), maximumAnswer, "characters in an answer", source);
        for (const QJsonValue setting : slide["scene"]["settings"].toObject()) {
            const QString text = setting.toString();
            checkLessonLimit(text.count('\n'), maximumLessonValues, "settings and masked patches", source);
            for (const QString& value : text.split('\n'))
                values += patchesInRange(value.trimmed());
            checkLessonLimit(qint64(std::min(values, 1e15)), maximumLessonValues, "settings and masked patches",
                             source);
        }
    }
}

bool isModelName(const QString& name)
{
    return name.startsWith(localModelPrefix) || std::ranges::count(catalog(), name, &CatalogEntry::name) > 0 ||
           (hub::parseReference(name) == name && name.contains('/'));
}

Slide slideFromJson(const QJsonValue& json, const QString& called, const QString& source)
{
    const QJsonValue scene = json["scene"];
    if (scene["version"].toInt() < 1 || scene["photo"].toString().isEmpty() || !scene["settings"].isObject())
        throw damagedLesson(source, called + " has no view");
    Slide slide{json["title"].toString(), json["notes"].toString(), sceneFromJson(scene.toObject(), source)};
    slide.scene.sheet = {};
    if (!isBuiltInFolder(slide.scene.figure.folder))
        throw damagedLesson(source, called + " names a folder outside the lesson");
    const auto hidden = hiddenPartNames().indexOf(json["hidden"].toString(hiddenPartNames()[0]));
    if (hidden < 0)
        throw damagedLesson(source, called + " hides something unknown");
    slide.hidden = HiddenPart(hidden);
    slide.hasPredictions = json["predictions"].toBool();
    slide.question = json["question"].toString();
    slide.answer = json["answer"].toString();
    if (slide.scene.run.model.isEmpty() ||
        !std::ranges::all_of(slide.scene.models(), [](const QString* name) { return isModelName(*name); }))
        throw makeError(Error::Code::Read, source,
                        "The model of " + called + " is neither in the catalog nor a hub id.",
                        "The lesson is damaged, or needs a newer Vitrine.");
    return slide;
}

} // namespace

Error damagedLesson(const QString& source, const QString& reason)
{
    return makeError(Error::Code::Read, source, "The lesson is damaged: " + reason + '.', "Get another copy of it.");
}

void checkLessonLimit(qint64 count, qint64 limit, const QString& things, const QString& source)
{
    if (count > limit)
        throw makeError(
            Error::Code::Limit, source,
            QString("A lesson may have at most %1 %2.").arg(QLocale(QLocale::English).toString(limit), things),
            "Make it smaller, or split it in two.");
}

QByteArray toManifest(const Lesson& lesson)
{
    QJsonArray slides;
    for (const Slide& slide : lesson.slides) {
        QJsonObject scene = toJson(slide.scene);
        QJsonObject settings = scene["settings"].toObject();
        settings["model"] = slide.scene.run.model; // A slide names even the default model.
        scene["settings"] = settings;
        QJsonObject json{{"title", slide.title}, {"notes", slide.notes}, {"scene", scene}};
        if (slide.hidden != HiddenPart::None)
            json["hidden"] = hiddenPartNames()[int(slide.hidden)];
        if (slide.hasPredictions)
            json["predictions"] = true;
        if (!slide.question.isEmpty())
            json["question"] = slide.question;
        if (!slide.answer.isEmpty())
            json["answer"] = slide.answer;
        slides << json;
    }
    checkSlideLimits(slides, {});
    QJsonObject whole = QJsonObject{{"format", lessonFormat}, {"version", lessonVersion}, {"slides", slides}};
    if (!lesson.student.isEmpty())
        whole["student"] = lesson.student;
    QByteArray manifest = QJsonDocument(whole).toJson();
    checkLessonLimit(manifest.size(), maximumManifestBytes, "bytes of text");

    const QMap<QString, QByteArray> files = lesson.files();
    checkLessonLimit(files.size(), maximumLessonFiles, "files");
    qint64 bytes = manifest.size();
    for (const QByteArray& file : files)
        bytes += file.size();
    checkLessonLimit(bytes, maximumLessonBytes, "bytes");
    return manifest;
}

Lesson lessonFromManifest(const QByteArray& manifest, const std::function<QByteArray(const QString&)>& entry,
                          const QString& source)
{
    const QJsonDocument json = QJsonDocument::fromJson(manifest);
    if (!json.isObject() || json["format"] != lessonFormat || json["version"].toInt() < 1)
        throw damagedLesson(source, "its list of slides cannot be read");
    if (json["version"].toInt() > lessonVersion)
        throw makeError(Error::Code::Read, source, "The lesson was made by a newer Vitrine.",
                        "Update Vitrine to open it.");
    if (!json["slides"].isArray())
        throw damagedLesson(source, "it has no list of slides");
    const QJsonArray slides = json["slides"].toArray();
    checkSlideLimits(slides, source);

    Lesson lesson{.student = json["student"].toString()};
    checkLessonLimit(lesson.student.size(), maximumStudentName, "characters in a student's name", source);
    Slide shelf;
    QHash<QString, QString> keys; // The names in the file are used only to find its entries.
    for (const QJsonValue each : slides) {
        const QString called = QString("slide %1").arg(lesson.slides.size() + 1);
        Slide& slide = lesson.slides.emplace_back(slideFromJson(each, called, source));
        for (QString* name : slide.scene.files()) {
            if (photoFile(*name) != *name)
                continue;
            if (!name->startsWith("files/") || name->contains('\\') || name->split('/').contains(".."))
                throw damagedLesson(source, called + " names a file outside the lesson");
            if (!keys.contains(*name))
                keys[*name] = shelf.hold(name->section('/', -1).right(255), entry(*name));
            *name = keys[*name];
            slide.files[*name] = shelf.files[*name];
        }
    }
    return lesson;
}

} // namespace vitrine
