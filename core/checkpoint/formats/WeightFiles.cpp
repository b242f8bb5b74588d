#include "core/checkpoint/formats/WeightFiles.h"

#include "core/checkpoint/Config.h"
#include "core/checkpoint/formats/Safetensors.h"
#include "core/checkpoint/formats/TorchFile.h"

#include <algorithm>
#include <array>
#include <set>

namespace vitrine {
namespace {

namespace fs = std::filesystem;

/// True of a broken link too, which is then reported by its name.
bool hasEntry(const fs::path& path)
{
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

bool isShardIndex(const fs::path& path)
{
    return pathText(path).ends_with(".index.json");
}

fs::path findWeights(const fs::path& folder)
{
    for (const char* name :
         {"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json"}) {
        if (hasEntry(folder / name))
            return folder / name;
    }

    std::set<fs::path> candidates;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end; entry.increment(failure)) {
        const std::string name = pathText(entry->path().filename());
        const auto endsName = [&](const char* ending) { return name.ends_with(ending); };
        // The trainer of transformers leaves its own state beside the model.
        const bool isTrainerState =
            name == "training_args.bin" || name == "optimizer.pt" || name == "scheduler.pt" || name == "rng_state.pth";
        if (!name.starts_with('.') && !isTrainerState &&
            std::ranges::any_of(std::array{".safetensors", ".bin", ".pth", ".pt", ".ckpt", ".pth.tar"}, endsName))
            candidates.insert(entry->path());
    }
    if (candidates.size() > 1) {
        refuseCheckpoint(folder,
                         "The folder has several weight files, such as " +
                             inQuotes(pathText(candidates.begin()->filename())) + " and " +
                             inQuotes(pathText(candidates.rbegin()->filename())) + ", and no index of shards.",
                         "Give the path of the one to use, or add the index.");
    }
    return candidates.empty() ? fs::path() : *candidates.begin();
}

/// "model-00001-of-00003.safetensors" stands for "model.safetensors.index.json".
fs::path wholeOfShard(const fs::path& file)
{
    const std::u8string stem = file.stem().u8string();
    const std::size_t of = stem.rfind(u8"-of-");
    if (of == std::u8string::npos || of == 0)
        return file;
    const fs::path index = file.parent_path() /
                           (stem.substr(0, stem.rfind(u8'-', of - 1)) + file.extension().u8string() + u8".index.json");
    return hasEntry(index) ? index : file;
}

StoredTensors readWeightFile(const fs::path& path)
{
    const CheckpointFile file(path);
    return isTorchFile(file) ? readTorchFile(file) : readSafetensors(file);
}

fs::path shardPath(const fs::path& index, const std::string& name)
{
    const fs::path shard(std::u8string(name.begin(), name.end()));
    if (name.empty() || name.find('\0') != std::string::npos || shard.has_root_path() ||
        std::find(shard.begin(), shard.end(), "..") != shard.end())
        refuseCheckpoint(index, "The shard " + inQuotes(name) + " is outside the model's folder.");
    return index.parent_path() / shard;
}

StoredTensors readShards(const fs::path& index)
{
    const Config map = Config::read(index)["weight_map"];
    if (!map.isObject())
        map.refuse("must name each tensor's shard");
    std::set<fs::path> shards;
    for (const Config& entry : map.members())
        shards.insert(shardPath(index, entry.text()));

    StoredTensors tensors;
    for (const fs::path& shard : shards) {
        StoredTensors part = readWeightFile(shard);
        tensors.merge(part);
        if (!part.empty())
            refuseCheckpoint(shard, "The tensor " + inQuotes(part.begin()->first) + " is also in another shard.");
    }
    return tensors;
}

} // namespace

CheckpointPaths locateCheckpoint(const fs::path& path)
{
    if (!hasEntry(path))
        refuseCheckpoint(path, "There is no such file or folder.", "Check the path.");
    std::error_code ignored;
    const bool isFolder = fs::is_directory(path, ignored);
    CheckpointPaths paths;
    paths.folder = isFolder ? path : path.has_parent_path() ? path.parent_path() : ".";
    paths.config = paths.folder / "config.json";
    if (!hasEntry(paths.config)) {
        refuseCheckpoint(path,
                         isFolder ? "The folder has no config.json." : "There is no config.json beside this file.",
                         "Add the config.json that transformers or timm saved with the weights.");
    }
    const bool namesWeights = !isFolder && (path.extension() != ".json" || isShardIndex(path));
    paths.weights = namesWeights ? wholeOfShard(path) : findWeights(paths.folder);
    return paths;
}

StoredTensors readWeightFiles(const fs::path& weights)
{
    return isShardIndex(weights) ? readShards(weights) : readWeightFile(weights);
}

} // namespace vitrine
