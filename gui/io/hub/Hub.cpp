#include "gui/io/hub/Hub.h"

#include "core/checkpoint/Config.h"
#include "gui/io/Text.h"
#include "gui/io/hub/HubTransfer.h"

#include <QDir>
#include <QDirIterator>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

namespace vitrine::hub {
namespace {

constexpr auto configName = "config.json";
constexpr auto preprocessorName = "preprocessor_config.json";
constexpr auto processorName = "processor_config.json";
constexpr std::array weightNames{"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin",
                                 "pytorch_model.bin.index.json"};
constexpr qint64 maxHubJsonBytes = maximumJsonBytes;

// Empty for a broken file, which the checkpoint's reader explains better.
QJsonObject jsonIn(const QDir& snapshot, const QString& name)
{
    QFile file(snapshot.filePath(name));
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.read(maxHubJsonBytes)).object()
                                          : QJsonObject();
}

// timm keeps the preprocessing in config.json.
bool isTimm(const QDir& snapshot)
{
    const QJsonObject config = jsonIn(snapshot, configName);
    return config.contains("architecture") || config.contains("pretrained_cfg");
}

bool isIndex(const QString& name)
{
    return name.endsWith(".index.json");
}

// Empty if the index is broken, or names a file outside the snapshot.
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

bool holdsWeights(const QDir& snapshot)
{
    const auto holds = [&](const QString& name) { return QFileInfo(snapshot, name).isFile(); };
    const auto weights = std::ranges::find_if(weightNames, holds);
    if (weights == weightNames.end())
        return false;
    const QStringList files = isIndex(*weights) ? shardsIn(snapshot, *weights) : QStringList(*weights);
    return !files.isEmpty() && std::ranges::all_of(files, holds);
}

void requireRepoId(const QString& repo)
{
    if (!isRepoId(repo))
        throw makeError(Error::Code::Model, repo, "This is not the id of a model on the hub.",
                        "An id looks like google/vit-base-patch16-224.");
}

class ModelDownload {
public:
    ModelDownload(const QString& repo, const Progress& progress)
        : m_repo(repo), m_progress(progress), m_cache(repo), m_client(repo, progress)
    {
    }

    QString run()
    {
        const auto config = m_client.describe(configName);
        if (!config)
            throw makeError(Error::Code::Model, m_repo, "The hub has no such model, or it has no config.json.",
                            "Check the spelling, and that it is a transformers or timm model.");
        m_commit = config->commit;
        fetchJson(*config);
        if (!isTimm(snapshot())) {
            for (const char* name : {preprocessorName, processorName}) {
                if (const auto file = describe(name))
                    fetchJson(*file);
            }
        }
        fetchWeights(describeWeights());
        // Last, so that a download that stops halfway never hides an older snapshot from Python.
        m_cache.setMainCommit(m_commit);
        return snapshot();
    }

private:
    QString snapshot() const { return m_cache.snapshot(m_commit); }

    std::optional<RemoteFile> describe(const QString& name)
    {
        auto file = m_client.describe(name);
        if (!file)
            m_cache.markAbsent(m_commit, name);
        return file;
    }

    void fetchJson(const RemoteFile& file)
    {
        if (file.size > maxHubJsonBytes)
            throw makeError(Error::Code::Limit, m_repo, file.name + " is over the limit of 16 MB for JSON.",
                            "Choose another model.");
        transfer(m_client, m_cache, file, {.stop = m_progress.stop});
    }

    std::vector<RemoteFile> describeWeights()
    {
        for (const char* name : weightNames) {
            if (const auto file = describe(name))
                return isIndex(name) ? describeShards(*file) : std::vector{*file};
        }
        throw makeError(Error::Code::Model, m_repo, "The model has neither model.safetensors nor pytorch_model.bin.",
                        "Choose a model with PyTorch weights.");
    }

    std::vector<RemoteFile> describeShards(const RemoteFile& index)
    {
        fetchJson(index);
        std::vector<RemoteFile> shards;
        for (const QString& name : shardsIn(snapshot(), index.name)) {
            const auto shard = m_client.describe(name);
            if (!shard)
                throw makeError(Error::Code::Model, m_repo, "The hub lacks the shard " + name + ".",
                                "Choose another model.");
            shards.push_back(*shard);
        }
        if (shards.empty())
            throw makeError(Error::Code::Model, m_repo,
                            index.name + " is broken, or names a shard outside the model's folder.",
                            "Choose another model.");
        return shards;
    }

    void fetchWeights(const std::vector<RemoteFile>& files)
    {
        qint64 total = 0;
        qint64 done = 0;
        for (const RemoteFile& file : files) {
            total += file.size;
            done += bytesHeld(m_cache, file);
        }
        requireRoom(total - done);
        m_progress.report(done, total);
        for (const RemoteFile& file : files) {
            done -= bytesHeld(m_cache, file);
            transfer(m_client, m_cache, file,
                     {m_progress.stop, [&](qint64 bytes, qint64) { m_progress.report(done + bytes, total); }});
            done += file.size;
        }
        m_progress.report(total, total);
    }

    void requireRoom(qint64 bytes) const
    {
        // QStorageInfo goes by the table of mounts, which a chroot's own disk is not in.
        std::error_code unknown;
        const auto disk = std::filesystem::space(toPath(m_cache.folder()), unknown);
        if (!unknown && disk.capacity > 0 && std::cmp_less(disk.available, bytes))
            throw makeError(Error::Code::Write, m_cache.folder(),
                            "The disk is too full: the model needs " + sizeText(bytes) + " more, and " +
                                sizeText(qint64(disk.available)) + " are free.",
                            "Free some space, or set HF_HOME to a folder on another disk.");
    }

    QString m_repo;
    QString m_commit;
    Progress m_progress;
    ModelCache m_cache;
    HubClient m_client;
};

} // namespace

bool isRepoId(const QString& text)
{
    static const QRegularExpression shape(R"(\A(\w([\w.-]{0,94}\w)?/)?\w([\w.-]{0,94}\w)?\z)");
    return shape.match(text).hasMatch() && !text.contains("--") && !text.contains("..") && !text.endsWith(".git");
}

std::optional<QString> findModel(const QString& repo)
{
    if (!isRepoId(repo))
        return std::nullopt;
    const ModelCache cache(repo);
    const QString commit = cache.mainCommit();
    const QDir snapshot(cache.snapshot(commit));
    if (commit.isEmpty() || !snapshot.exists(configName) || !holdsWeights(snapshot))
        return std::nullopt;
    // Python fetches only what it is asked for, and guessing the preprocessing would give wrong answers silently.
    const bool knowsPreprocessing = snapshot.exists(preprocessorName) || isTimm(snapshot) ||
                                    jsonIn(snapshot, processorName).contains("image_processor") ||
                                    (cache.isMarkedAbsent(commit, preprocessorName) &&
                                     (snapshot.exists(processorName) || cache.isMarkedAbsent(commit, processorName)));
    return knowsPreprocessing ? std::optional(snapshot.path()) : std::nullopt;
}

QString downloadModel(const QString& repo, const Progress& progress)
{
    requireRepoId(repo);
    if (const auto snapshot = findModel(repo))
        return *snapshot;
    if (isOffline())
        throw makeError(Error::Code::ModelMissing, repo, "The model is not downloaded, and offline mode is on.",
                        "Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE, or give a folder that holds the model.");
    return ModelDownload(repo, progress).run();
}

qint64 cachedBytes(const QString& repo)
{
    if (!isRepoId(repo))
        return 0;
    const QString folder = ModelCache(repo).folder();
    qint64 bytes = 0;
    // A blob may itself be a link into a shared store. A link in a snapshot only repeats a blob.
    for (const QFileInfo& blob : QDir(folder + "/blobs").entryInfoList(QDir::Files))
        bytes += blob.size();
    QDirIterator copies(folder + "/snapshots", QDir::Files | QDir::NoSymLinks, QDirIterator::Subdirectories);
    while (copies.hasNext())
        bytes += QFileInfo(copies.next()).size();
    return bytes;
}

void removeModel(const QString& repo)
{
    requireRepoId(repo);
    const QString folder = ModelCache(repo).folder();
    std::error_code failed;
    std::filesystem::remove_all(toPath(folder), failed);
    if (failed)
        throw makeError(Error::Code::Write, folder,
                        "The model cannot be removed (" + qt_error_string(failed.value()) + ").",
                        "Check that you may write to this folder.");
}

} // namespace vitrine::hub
