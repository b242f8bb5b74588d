#pragma once

#include "core/checkpoint/formats/StoredTensor.h"

namespace vitrine {

/// The files of one checkpoint. Symbolic links are kept: a cached snapshot's targets have neither names nor neighbours.
struct CheckpointPaths {
    std::filesystem::path folder;
    std::filesystem::path config;
    std::filesystem::path weights; ///< A weight file, or the index of its shards. Empty if the folder has none.
};

/// From a model's folder, its weight file, one of its shards or one of its configs.
CheckpointPaths locateCheckpoint(const std::filesystem::path& path);

/// The tensors of a weight file in any supported format, or of all the shards that an index names.
StoredTensors readWeightFiles(const std::filesystem::path& weights);

} // namespace vitrine
