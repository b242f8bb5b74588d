#pragma once

#include "core/base/Progress.h"
#include "core/model/ModelShape.h"

#include <filesystem>
#include <string>
#include <vector>

namespace vitrine {

struct Model;

/// Reads a model's folder, or a weight file with its config beside it. A head without names gets empty labels.
Model loadModel(const std::filesystem::path& path, const Progress& progress = {});

/// Validates the same without reading the weights' values.
ModelShape describeModel(const std::filesystem::path& path);

} // namespace vitrine
