#include "gui/figures/export/StoredScene.h"

#include "gui/engine/Photo.h"
#include "gui/engine/scene/SceneJson.h"
#include "gui/figures/export/SvgWriter.h"
#include "gui/io/SafeFile.h"

#include <QCryptographicHash>
#include <QDir>
#include <QImageReader>
#include <QJsonArray>
#include <QJsonDocument>
#include <QXmlStreamReader>

namespace vitrine {
namespace {

QString fingerprint(const QString& photo, const SourceFiles& drawn = {})
{
    for (const SourceFile& source : drawn)
        if (source.name == photo && !source.bytes.isEmpty())
            return QCryptographicHash::hash(source.bytes, QCryptographicHash::Sha256).toHex();
    QFile file(literalPath(photoFile(photo)));
    QCryptographicHash hash(QCryptographicHash::Sha256);
    return file.open(QIODevice::ReadOnly) && hash.addData(&file) ? hash.result().toHex() : QString();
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

QMap<QString, QString*> photoSettings(Scene& scene)
{
    QMap<QString, QString*> photos{{"photo", &scene.run.photo}};
    if (!scene.comparePhoto.isEmpty())
        photos["compare-photo"] = &scene.comparePhoto;
    if (!scene.run.joinedPhoto.isEmpty())
        photos["join"] = &scene.run.joinedPhoto;
    for (int i = 0; i < scene.figure.otherPhotos.size(); ++i)
        photos[QString("with-photo-%1").arg(i + 1)] = &scene.figure.otherPhotos[i];
    for (int i = 0; i < scene.figure.rows.size(); ++i)
        photos[QString("row-%1").arg(i + 1)] = &scene.figure.rows[i];
    return photos;
}

QString storeScene(const Scene& scene, const SourceFiles& drawn)
{
    Scene stored = scene;
    QJsonObject fingerprints;
    for (const auto& [setting, photo] : photoSettings(stored).toStdMap())
        fingerprints[setting] = fingerprint(*photo, drawn);
    QJsonArray localModels;
    for (QString* model : stored.models())
        if (const QFileInfo local(*model); local.exists()) {
            *model = QDir(QDir::cleanPath(local.absoluteFilePath())).dirName();
            localModels << *model;
        }
    for (QString* path : stored.files())
        *path = QFileInfo(literalPath(*path)).fileName();

    QJsonObject json = toJson(stored);
    json["sha256"] = fingerprints;
    if (!localModels.isEmpty())
        json["local_models"] = localModels;

    // Qt tidies the white space of a PNG's text, so spaces are written as escapes. They occur only inside strings.
    QString text;
    for (const QChar c : QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact)))
        text += c.unicode() > 32 && c.unicode() < 127 ? QString(c)
                                                      : QString("\\u%1").arg(int(c.unicode()), 4, 16, QChar('0'));
    return text;
}

std::optional<QString> StoredScene::findPhoto(const QString& setting, const QStringList& candidates) const
{
    const QString wanted = fingerprints.value(setting);
    for (const QString& candidate : candidates)
        if (!wanted.isEmpty() && fingerprint(candidate) == wanted)
            return candidate;
    return std::nullopt;
}

std::optional<StoredScene> readStoredScene(const QString& path)
{
    const QString text = storedText(path);
    if (text.isEmpty())
        return std::nullopt;
    const QJsonObject json = QJsonDocument::fromJson(text.toUtf8()).object();
    StoredScene stored{sceneFromJson(json, path), {}, json["local_models"].toVariant().toStringList()};
    for (const QString& setting : photoSettings(stored.scene).keys())
        stored.fingerprints[setting] = json["sha256"][setting].toString();
    return stored;
}

} // namespace vitrine
