#include "gui/io/hub/HubSnapshot.h"

#include "core/checkpoint/Config.h"
#include "gui/io/SafeFile.h"
#include "gui/io/UserFolders.h"
#include "gui/io/hub/Hub.h"
#include "gui/io/hub/HubCache.h"
#include "gui/scene/Text.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <algorithm>
#include <span>

namespace vitrine::hub {
namespace {

// Empty for a broken file, which the checkpoint's reader explains better.
QJsonObject jsonIn(const QDir& snapshot, const QString& name)
{
    QFile file(snapshot.filePath(name));
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.read(maximumJsonBytes)).object()
                                          : QJsonObject();
}

// The preferred one of `names` with its shards, or nothing if any of that is missing.
QStringList heldWeights(const QDir& snapshot, std::span<const char* const> names)
{
    const auto holds = [&](const QString& name) { return QFileInfo(snapshot, name).isFile(); };
    const auto weights = std::ranges::find_if(names, holds);
    if (weights == names.end())
        return {};
    const QStringList files = isIndex(*weights) ? shardsIn(snapshot, *weights) : QStringList(*weights);
    return std::ranges::all_of(files, holds) ? files : QStringList();
}

// Python fetches only what it is asked for, and guessing the preprocessing would give wrong answers silently.
bool knowsPreprocessing(const ModelCache& cache, const QString& commit)
{
    const QDir snapshot(cache.snapshot(commit));
    return snapshot.exists(preprocessorName) || isTimm(snapshot) ||
           jsonIn(snapshot, processorName).contains("image_processor") ||
           (cache.isMarkedAbsent(commit, preprocessorName) &&
            (snapshot.exists(processorName) || cache.isMarkedAbsent(commit, processorName)));
}

// Python's AutoModel fetches no tokenizer.
bool knowsTokenizer(const ModelCache& cache, const QString& commit)
{
    const QDir snapshot(cache.snapshot(commit));
    const auto isHeld = [&](const QStringList& names) {
        return std::ranges::all_of(names, [&](const QString& name) { return snapshot.exists(name); });
    };
    const auto isAbsent = [&](const QStringList& names) {
        return std::ranges::any_of(names, [&](const QString& name) { return cache.isMarkedAbsent(commit, name); });
    };
    const QList<QStringList> choices = tokenizerChoices(snapshot);
    return std::ranges::any_of(choices, isHeld) || std::ranges::all_of(choices, isAbsent);
}

// timm has its own models' configs in its code, and downloads only their weights. For those of the catalog, a folder
// in Vitrine's cache joins the same config to a link to the weights. In the snapshot, Python would take it for the
// hub's.
std::optional<QString> withKnownConfig(const QString& repo, const QFileInfo& weights)
{
    const QJsonObject config = jsonIn(QDir(":/hub"), "timm-configs.json").value(repo).toObject();
    if (config.isEmpty())
        return std::nullopt;
    const QDir folder(vitrine::cacheFolder() + "/hub-configs/" + weights.dir().dirName() + '/' + weights.fileName() +
                      '/' + repo);
    const QString link = folder.filePath(weights.fileName());
    std::error_code failed;
    std::filesystem::create_directories(toPath(folder.path()), failed);
    if (QFileInfo(link).canonicalFilePath() != weights.canonicalFilePath()) {
        QFile::remove(link);
        std::filesystem::create_symlink(toPath(weights.absoluteFilePath()), toPath(link), failed);
        if (failed) // Windows allows everyone a hard link, and few a symbolic one.
            std::filesystem::create_hard_link(toPath(weights.canonicalFilePath()), toPath(link), failed);
    }
    try {
        if (jsonIn(folder, configName) != config)
            writeFile(folder.filePath(configName), QJsonDocument(config).toJson());
    } catch (const Error&) {
        return std::nullopt;
    }
    return QFileInfo::exists(link) ? std::optional(folder.path()) : std::nullopt;
}

} // namespace

QList<QStringList> tokenizerChoices(const QDir& snapshot)
{
    const QString type = jsonIn(snapshot, configName).value("model_type").toString();
    if (type == "clip")
        return {{"tokenizer.json"}, {"vocab.json", "merges.txt"}};
    if (type == "siglip")
        return {{"spiece.model"}, {"tokenizer.model"}};
    return {};
}

bool isTimm(const QDir& snapshot)
{
    const QJsonObject config = jsonIn(snapshot, configName);
    return config.contains("architecture") || config.contains("pretrained_cfg");
}

bool isIndex(const QString& name)
{
    return name.endsWith(".index.json");
}

QStringList shardsIn(const QDir& snapshot, const QString& index)
{
    static const QRegularExpression plainName(R"(\A\w[\w.+-]*\z)");
    QStringList shards;
    for (const auto shard : jsonIn(snapshot, index).value("weight_map").toObject()) {
        if (!plainName.match(shard.toString()).hasMatch())
            return {};
        shards += shard.toString();
    }
    shards.removeDuplicates();
    return shards;
}

std::optional<QString> findModel(const QString& reference)
{
    const auto model = splitReference(reference);
    if (!model)
        return std::nullopt;
    const ModelCache cache(*model);
    const QString commit = cache.commit();
    const QDir snapshot(cache.snapshot(commit));
    const auto snapshotIf = [&](bool isWhole) { return isWhole ? std::optional(snapshot.path()) : std::nullopt; };
    if (commit.isEmpty())
        return std::nullopt;
    if (snapshot.exists(adapterConfigName))
        return snapshotIf(!heldWeights(snapshot, adapterWeightNames).isEmpty());
    const QStringList weights = heldWeights(snapshot, weightNames);
    if (weights.isEmpty())
        return std::nullopt;
    if (snapshot.exists(configName) || cache.isMarkedAbsent(commit, configName))
        return snapshotIf(knowsPreprocessing(cache, commit) && (knowsTokenizer(cache, commit) || isOffline()));
    if (auto folder = withKnownConfig(model->repo, QFileInfo(snapshot, weights.first())))
        return folder;
    // Where the config cannot be fetched, bare weights still load, with warnings of what was assumed.
    return snapshotIf(isOffline());
}

} // namespace vitrine::hub
