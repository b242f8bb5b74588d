#include "core/checkpoint/formats/WeightFiles.h"

#include "core/checkpoint/Config.h"
#include "core/checkpoint/formats/NumpyArchive.h"
#include "core/checkpoint/formats/Safetensors.h"
#include "core/checkpoint/formats/TorchFile.h"
#include "core/checkpoint/formats/ZipArchive.h"

#include <algorithm>
#include <array>

namespace vitrine {
namespace {

namespace fs = std::filesystem;

struct ForeignFormat {
    std::string_view ending;
    std::string_view signature; ///< Empty where the format has none.
    const char* model;
    const char* remedy;
};

constexpr const char* saveFromSource =
    "Save the model that it was exported from with torch.save(model.state_dict(), file) or save_pretrained().";
constexpr const char* convertKeras =
    "Convert it: transformers 4 loads its own Keras models with from_pretrained(folder, from_tf=True), and "
    "save_pretrained() then writes a folder that Vitrine reads. Copy any other model's arrays into a ViT of timm.";
constexpr std::array<ForeignFormat, 7> foreignFormats{{
    {".onnx", "", "an ONNX model", saveFromSource},
    {".h5", "\x89HDF", "a Keras model", convertKeras},
    {".keras", "", "a Keras model", convertKeras},
    {".pb", "", "a TensorFlow graph", convertKeras},
    {".tflite", "", "a TensorFlow Lite model", saveFromSource},
    {".gguf", "GGUF", "a GGUF model", saveFromSource},
    {".msgpack", "", "a Flax model",
     "Convert it in transformers 4, with from_pretrained(folder, from_flax=True) and save_pretrained()."},
}};

WeightFile readWeightFile(const fs::path& path)
{
    const CheckpointFile file(path);
    const std::string start = file.start(4);
    for (const ForeignFormat& format : foreignFormats) {
        if (pathText(path).ends_with(format.ending) || start == format.signature)
            refuseCheckpoint(path, "This is " + std::string(format.model) + ", which is not supported.", format.remedy);
    }
    if (!isTorchFile(file))
        return {readSafetensors(file)};
    if (start.starts_with("PK") && ZipArchive(path).names().front().ends_with(".npy"))
        return {readNumpyArchive(path)};
    return readTorchFile(file);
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
        StoredTensors part = readWeightFile(shard).tensors;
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

bool hasForeignEnding(const std::string& name)
{
    return std::ranges::any_of(foreignFormats,
                               [&](const ForeignFormat& format) { return name.ends_with(format.ending); });
}

WeightFile readWeightFiles(const fs::path& weights)
{
    return isShardIndex(weights) ? WeightFile{readShards(weights)} : readWeightFile(weights);
}

} // namespace vitrine
