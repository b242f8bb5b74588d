#include "core/checkpoint/formats/WeightFiles.h"

#include "core/checkpoint/Config.h"
#include "core/checkpoint/formats/Safetensors.h"
#include "core/checkpoint/formats/TorchFile.h"

#include <algorithm>

namespace vitrine {
namespace {

namespace fs = std::filesystem;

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
    StoredTensors tensors;
    for (const fs::path& shard : shardsOf(index)) {
        StoredTensors part = readWeightFile(shard);
        tensors.merge(part);
        if (!part.empty())
            refuseCheckpoint(shard, "The tensor " + inQuotes(part.begin()->first) + " is also in another shard.");
    }
    return tensors;
}

} // namespace

bool isShardIndex(const fs::path& path)
{
    return pathText(path).ends_with(".index.json");
}

std::set<fs::path> shardsOf(const fs::path& index)
{
    const Config map = Config::read(index)["weight_map"];
    if (!map.isObject())
        map.refuse("must name each tensor's shard");
    std::set<fs::path> shards;
    for (const Config& entry : map.members())
        shards.insert(shardPath(index, entry.text()));
    return shards;
}

StoredTensors readWeightFiles(const fs::path& weights)
{
    return isShardIndex(weights) ? readShards(weights) : readWeightFile(weights);
}

} // namespace vitrine
