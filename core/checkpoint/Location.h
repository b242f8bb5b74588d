#pragma once

#include "core/base/Question.h"
#include "core/checkpoint/Checkpoint.h"

namespace vitrine {

/// The files of one checkpoint, each empty if there is none. Symbolic links are kept: a cached snapshot's targets have
/// neither names nor neighbours.
struct CheckpointPaths {
    std::filesystem::path folder;
    std::filesystem::path config;
    std::filesystem::path openClipConfig;
    std::filesystem::path weights;                 ///< A weight file, or the index of its shards.
    std::vector<std::filesystem::path> processors; ///< Files that may hold the preprocessing, the likeliest first.
    std::filesystem::path adapterConfig;
    std::filesystem::path adapterWeights;
    bool configIsTheBases = false; ///< It came with an adapter's base model, and not with the adapter.
    Questions questions;
};

/// From a model's or an adapter's folder, its weight file, one of its shards or one of its configs.
CheckpointPaths locateCheckpoint(const std::filesystem::path& path, const LoadOptions& options);

/// Whether the file has a name under which a library saves weights together with their config.json.
bool hasLibraryName(const std::filesystem::path& weights);

} // namespace vitrine
