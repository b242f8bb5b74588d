#include "gui/io/hub/Hub.h"

#include "core/checkpoint/Config.h"
#include "gui/io/hub/HubSnapshot.h"
#include "gui/io/hub/HubTransfer.h"
#include "gui/scene/Text.h"

#include <algorithm>
#include <filesystem>
#include <span>
#include <utility>

namespace vitrine::hub {
namespace {

class ModelDownload {
public:
    ModelDownload(const Reference& model, const Progress& progress)
        : m_repo(model.repo), m_progress(progress), m_cache(model), m_client(model, progress)
    {
    }

    QString run(Warnings* warnings)
    {
        const bool hasConfig = fetchSmallIfAny(configName);
        const bool isAdapter = fetchSmallIfAny(adapterConfigName);
        std::vector<RemoteFile> weights = describeWeights(weightNames);
        if (weights.empty() && !hasConfig && !isAdapter)
            throw makeError(Error::Code::Model, m_repo, "The hub has no such model, or it has no config.json.",
                            "Check the spelling, and that it is a transformers, timm or PEFT model.");
        if (weights.empty() && !isAdapter)
            throw makeError(Error::Code::Model, m_repo,
                            "The model has neither model.safetensors nor pytorch_model.bin.",
                            "Choose a model with PyTorch weights.");
        if (isAdapter) {
            const std::vector<RemoteFile> adapter = describeWeights(adapterWeightNames);
            if (adapter.empty())
                throw makeError(Error::Code::Model, m_repo,
                                "The adapter has neither adapter_model.safetensors nor adapter_model.bin.",
                                "Choose another model.");
            // Last, because an adapter counts as downloaded once its own weights are there.
            weights.push_back(adapter.front());
        }
        if (!isTimm(snapshot())) {
            fetchSmallIfAny(preprocessorName);
            fetchSmallIfAny(processorName);
        }
        for (const QStringList& names : tokenizerChoices(snapshot()))
            if (std::ranges::all_of(names, [this](const QString& name) { return fetchSmallIfAny(name); }))
                break;
        for (const QString& name : m_absent)
            m_cache.markAbsent(m_client.commit(), name);
        fetchWeights(weights);
        // Last, so that a download that stops halfway never hides an older snapshot from Python.
        m_cache.setCommit(m_client.commit());
        if (const QString source = m_client.rejectedTokenSource(); warnings && !source.isEmpty())
            warnings->push_back({m_repo.toStdString(),
                                 "The hub rejected the access token in " + source.toStdString() +
                                     ", so the model was downloaded without it.",
                                 "The token may have expired: replace or remove it."});
        return snapshot();
    }

private:
    QString snapshot() const { return m_cache.snapshot(m_client.commit()); }

    std::optional<RemoteFile> describe(const QString& name)
    {
        auto file = m_client.describe(name);
        if (!file)
            m_absent += name;
        return file;
    }

    bool fetchSmallIfAny(const QString& name)
    {
        const auto file = describe(name);
        if (file)
            fetchSmall(*file);
        return file.has_value();
    }

    void fetchSmall(const RemoteFile& file)
    {
        if (std::cmp_greater(file.size, maximumJsonBytes))
            throw makeError(Error::Code::Limit, m_repo,
                            file.name + " is over the limit of 16 MB for JSON and tokenizers.",
                            "Choose another model.");
        transfer(m_client, m_cache, file, {.stop = m_progress.stop});
    }

    std::vector<RemoteFile> describeWeights(std::span<const char* const> names)
    {
        for (const char* name : names) {
            if (const auto file = describe(name))
                return isIndex(name) ? describeShards(*file) : std::vector{*file};
        }
        return {};
    }

    std::vector<RemoteFile> describeShards(const RemoteFile& index)
    {
        fetchSmall(index);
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
    QStringList m_absent;
    Progress m_progress;
    ModelCache m_cache;
    HubClient m_client;
};

} // namespace

QString downloadModel(const QString& reference, const Progress& progress, Warnings* warnings)
{
    const Reference model = requireReference(reference);
    if (const auto folder = findModel(reference))
        return *folder;
    if (isOffline())
        throw makeError(Error::Code::ModelMissing, reference, "The model is not downloaded, and offline mode is on.",
                        "Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE, or give a folder that holds the model.");
    return ModelDownload(model, progress).run(warnings);
}

} // namespace vitrine::hub
