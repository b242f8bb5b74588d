#include "gui/export/StoredScene.h"

#include "gui/draw/SvgWriter.h"
#include "gui/engine/Photo.h"
#include "gui/engine/folder/Folder.h"
#include "gui/engine/models/LoadedModel.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/SceneJson.h"

#include <QBuffer>
#include <QCryptographicHash>
#include <QDir>
#include <QImageReader>
#include <QJsonArray>
#include <QJsonDocument>
#include <QXmlStreamReader>

namespace vitrine {
namespace {

constexpr qint64 digestBlockBytes = 1 << 20;
constexpr qint64 mostWholeDigestBytes = 100'000'000;

QString digestOfFile(QIODevice& file, bool isOfEnds, const Progress& progress)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    if (!file.open(QIODevice::ReadOnly))
        return {};
    for (QByteArray block; !(block = file.read(digestBlockBytes)).isEmpty();) {
        progress.throwIfCancelled();
        hash.addData(block);
        if (isOfEnds)
            file.seek(std::max(file.pos(), file.size() - digestBlockBytes));
    }
    return hash.result().toHex();
}

FileIdentity identityOf(const QString& path, const CacheAccess& drawn)
{
    for (const SourceFile& source : drawn.sources()) {
        if (source.name == path && !source.bytes.isEmpty()) {
            QBuffer read;
            read.setData(source.bytes);
            return {read.size(), digestOfFile(read, false, drawn.progress())};
        }
    }
    QFile file(literalPath(photoFile(path)));
    const bool isOfEnds = Source{path}.isVideo() || file.size() > mostWholeDigestBytes;
    return {file.size(), digestOfFile(file, isOfEnds, drawn.progress()), isOfEnds};
}

void storeFiles(Scene& scene, const QString& shown, const CacheAccess& drawn, QJsonObject& json)
{
    QMap<QString, QJsonObject> members;
    QStringList paths;
    for (const auto& [setting, path] : fileSettings(scene).toStdMap()) {
        const FileIdentity identity = identityOf(*path, drawn);
        members["bytes"][setting] = identity.bytes;
        members[identity.isOfEnds ? "ends_sha256" : "sha256"][setting] = identity.sha256;
        if (!paths.contains(*path))
            paths << *path;
        if (photoFile(*path) != *path)
            continue;
        const QString name = photoTitle(*path);
        // A bare word, such as a DICOM file's name, could be in the figure by chance.
        *path = name.contains('.') && shown.contains(name)
                    ? name
                    : neutralName(QString("file-%1").arg(paths.indexOf(*path) + 1), name);
    }
    for (auto member = members.begin(); member != members.end(); ++member)
        json[member.key()] = member.value();
}

void storeModels(Scene& scene, const QString& shown, CacheAccess& drawn, QJsonObject& json)
{
    const std::vector<RunSpec> runs = scene.runs();
    QJsonObject weights;
    QJsonArray localModels;
    for (QString* model : scene.models()) {
        const auto run = std::ranges::find(runs, *model, &RunSpec::model);
        const QString fingerprint = run == runs.end() ? QString() : wholeFingerprintOf(drawn, *run);
        if (const QFileInfo local(*model); local.exists()) {
            const QString name = QDir(QDir::cleanPath(local.absoluteFilePath())).dirName();
            const bool isTaken = weights.contains(name) && weights.value(name) != fingerprint;
            *model = shown.contains(name) && !isTaken ? name : "model-" + fingerprint;
            localModels << *model;
        }
        weights[*model] = fingerprint;
    }
    json["weights"] = weights;
    if (!localModels.isEmpty())
        json["local_models"] = localModels;
}

QString storedText(const QString& path)
{
    if (QImageReader::imageFormat(path) == "png")
        return QImageReader(path, "png").text(sceneChunk);
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return {};
    QXmlStreamReader xml(file.read(1 << 20)); // The metadata comes first.
    while (!xml.atEnd())
        if (xml.readNext() == QXmlStreamReader::StartElement && xml.namespaceUri() == sceneNamespace)
            return xml.readElementText();
    return {};
}

} // namespace

QMap<QString, QString*> fileSettings(Scene& scene)
{
    QMap<QString, QString*> files{{"photo", &scene.run.photo.name}};
    if (!scene.comparePhoto.isEmpty())
        files["compare-photo"] = &scene.comparePhoto.name;
    if (!scene.run.joinedPhoto.isEmpty())
        files["join"] = &scene.run.joinedPhoto.name;
    if (!scene.run.pastedPhoto.isEmpty())
        files["paste"] = &scene.run.pastedPhoto.name;
    if (!scene.figure.keptFigure.isEmpty())
        files["kept-figure"] = &scene.figure.keptFigure.name;
    for (int i = 0; i < scene.figure.otherPhotos.size(); ++i)
        files[QString("with-photo-%1").arg(i + 1)] = &scene.figure.otherPhotos[i].name;
    for (int i = 0; i < scene.figure.rows.size(); ++i)
        files[QString("row-%1").arg(i + 1)] = &scene.figure.rows[i].name;
    for (const auto& [flag, path] : {std::pair("labels", &scene.run.labels), std::pair("classes", &scene.run.classes),
                                     std::pair("map", &scene.figure.mapFile)}) {
        if (!path->isEmpty())
            files[flag] = path;
        for (std::size_t i = 0; i < scene.figure.columns.size(); ++i)
            if (auto& own = scene.figure.columns[i].settings; own.contains(flag) && !own[flag].isEmpty())
                files[QString("column-%1-%2").arg(i + 1).arg(flag)] = &own[flag];
    }
    return files;
}

QString storeScene(const Scene& scene, const QString& shown, CacheAccess& drawn)
{
    Scene stored = scene;
    QJsonObject json;
    if (scene.kind() == SceneKind::Text) // A text slide is drawn without a model.
        stored = withoutModel(scene);
    else
        storeModels(stored, shown, drawn, json);
    storeFiles(stored, shown, drawn, json);
    if (!isBuiltInFolder(scene.figure.folder))
        stored.figure.folder = folderOf(drawn, scene.figure)->identity();
    if (!stored.sheet.hasCaption || stored.sheet.bare)
        stored.sheet.caption.clear();
    const QJsonObject settings = toJson(stored);
    for (auto member = settings.begin(); member != settings.end(); ++member)
        json[member.key()] = member.value();

    // Qt tidies the white space of a PNG's text, so spaces are written as escapes. They occur only inside strings.
    QString text;
    for (const QChar c : QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact)))
        text += c.unicode() > 32 && c.unicode() < 127 ? QString(c)
                                                      : QString("\\u%1").arg(int(c.unicode()), 4, 16, QChar('0'));
    return text;
}

bool FileIdentity::matches(const QString& path, const Progress& progress) const
{
    QFile file(literalPath(photoFile(path)));
    return !sha256.isEmpty() && QFileInfo(file).isFile() && (bytes < 0 || file.size() == bytes) &&
           digestOfFile(file, isOfEnds, progress) == sha256;
}

std::optional<StoredScene> readStoredScene(const QString& path)
{
    const QString text = storedText(path);
    if (text.isEmpty())
        return std::nullopt;
    const QJsonObject json = QJsonDocument::fromJson(text.toUtf8()).object();
    StoredScene stored{sceneFromJson(json, path), {}, json["local_models"].toVariant().toStringList()};
    for (const QString& setting : fileSettings(stored.scene).keys()) {
        const QJsonValue ends = json["ends_sha256"][setting];
        if (const QString digest = ends.toString(json["sha256"][setting].toString()); !digest.isEmpty())
            stored.files[setting] = {json["bytes"][setting].toInteger(-1), digest, ends.isString()};
    }
    for (const QString* model : stored.scene.models())
        stored.weights[*model] = json["weights"][*model].toString();
    return stored;
}

bool isUnsealedFigure(const QString& path)
{
    return QJsonDocument::fromJson(storedText(literalPath(path)).toUtf8())["version"] == 1;
}

} // namespace vitrine
