#pragma once

#include "core/checkpoint/formats/StoredTensor.h"

#include <set>

namespace vitrine {

bool isShardIndex(const std::filesystem::path& path);
/// The files that an index names, none of which is opened.
std::set<std::filesystem::path> shardsOf(const std::filesystem::path& index);

/// The tensors of a weight file in any supported format, or of all the shards that an index names.
StoredTensors readWeightFiles(const std::filesystem::path& weights);

} // namespace vitrine
