#include "gui/engine/models/Catalog.h"

#include "gui/io/SafeFile.h"
#include "gui/io/Text.h"
#include "gui/io/hub/Hub.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace vitrine {

const std::vector<CatalogEntry>& catalog()
{
    static const std::vector<CatalogEntry> entries = [] {
        std::vector<CatalogEntry> result;
        for (const QJsonValue entry : QJsonDocument::fromJson(readFile(":/catalog.json", 1 << 20))["models"].toArray())
            result.push_back({entry["name"].toString(), entry["title"].toString(), entry["repo"].toString(),
                              entry["megabytes"].toInt(), entry["licence"].toString(), entry["teaches"].toString()});
        return result;
    }();
    return entries;
}

std::optional<QString> ModelSource::find() const
{
    return repo.isEmpty() ? localPath : hub::findModel(repo);
}

QString ModelSource::require(const QString& name) const
{
    if (const auto path = find())
        return *path;
    throw makeError(Error::Code::ModelMissing, name, "This model has not been downloaded.",
                    QString("Get it with “vitrine models get %1”.").arg(name));
}

ModelSource modelSource(const QString& name)
{
    if (const QFileInfo local(name); local.exists())
        return {QDir(local.isDir() ? local.absoluteFilePath() : local.absolutePath()).dirName(), name};
    for (const CatalogEntry& entry : catalog())
        if (name.compare(entry.name, Qt::CaseInsensitive) == 0 || name == entry.repo)
            return {entry.title, {}, entry.repo, entry.megabytes};
    if (hub::isRepoId(name) && name.contains('/'))
        return {name.section('/', -1), {}, name};
    throw makeError(Error::Code::Model, name, "This is not a folder, a catalog name or a hub id such as owner/model.",
                    "Check the path, or see “vitrine models list”.");
}

QString modelTitle(const QString& name)
{
    try {
        return modelSource(name).title;
    } catch (const Error&) {
        return QFileInfo(name).fileName();
    }
}

} // namespace vitrine
