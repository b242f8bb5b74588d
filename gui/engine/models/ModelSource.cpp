#include "gui/engine/models/ModelSource.h"

#include "core/checkpoint/Checkpoint.h"
#include "gui/io/SafeFile.h"
#include "gui/io/hub/Hub.h"
#include "gui/scene/Text.h"

#include <QDir>
#include <QRegularExpression>

namespace vitrine {
namespace {

/// The libraries give every model's files the same names, so the folder's tells more. A user's own file has its own.
QString localTitle(const QFileInfo& local)
{
    static const QRegularExpression usual(R"(\A(model|pytorch_model|adapter_model)\b|\.json\z)");
    if (!local.isDir() && !local.fileName().contains(usual))
        return local.fileName();
    return QDir(local.isDir() ? local.absoluteFilePath() : local.absolutePath()).dirName();
}

} // namespace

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
    if (const QFileInfo local(literalPath(name)); local.exists())
        return {localTitle(local), name};
    Warnings warnings;
    const QString repo = hub::parseReference(name, &warnings).value_or(QString());
    for (const CatalogEntry& entry : catalog())
        if (name.compare(entry.name, Qt::CaseInsensitive) == 0 || repo == entry.repo)
            return {entry.title, {}, entry.repo, entry.megabytes, warnings};
    // A mistyped path, such as runs/best.pth, is not looked for on the hub.
    if (repo.contains('/') && !(repo == name && looksLikeCheckpoint(toPath(name))))
        return {repo.section('/', 1), {}, repo, 0, warnings};
    throw makeError(Error::Code::Model, name,
                    "This is not a file, a folder, a catalog name or a hub id such as owner/model.",
                    "Check the path, or see “vitrine models list”.");
}

std::filesystem::path findBaseModel(const std::string& repo, const std::string& revision)
{
    const QString named = QString::fromStdString(repo + '@' + revision);
    const QString reference = hub::parseReference(named).value_or(named);
    return toPath(ModelSource{.repo = reference}.require(reference));
}

std::optional<QString> missingDownload(const QString& name)
{
    const auto path = modelSource(name).find();
    if (!path)
        return name;
    std::optional<QString> base;
    const auto noteMissing = [&](const std::string& repo, const std::string& revision) {
        base = hub::parseReference(QString::fromStdString(repo + '@' + revision));
        auto folder = findBaseModel(repo, revision);
        base.reset();
        return folder;
    };
    checkpointFiles(toPath(*path), {.findBaseModel = noteMissing});
    return base;
}

void downloadMissing(const QString& name, const Progress& progress, Warnings& warnings)
{
    if (const ModelSource source = modelSource(name); !source.find())
        hub::downloadModel(source.repo, progress, &warnings);
    if (const auto base = missingDownload(name); base && base != name)
        hub::downloadModel(*base, progress, &warnings);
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
