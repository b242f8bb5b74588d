#pragma once

#include "core/checkpoint/formats/WeightFile.h"

#include <set>

namespace vitrine {

bool isShardIndex(const std::filesystem::path& path);
/// The files that an index names, none of which is opened.
std::set<std::filesystem::path> shardsOf(const std::filesystem::path& index);

/// Whether the name ends as that of a model in a format that readWeightFiles refuses by name, such as ONNX.
bool hasForeignEnding(const std::string& name);

/// A weight file in any supported format, or all the shards that an index names.
WeightFile readWeightFiles(const std::filesystem::path& weights);

} // namespace vitrine
