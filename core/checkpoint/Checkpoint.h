#pragma once

#include "core/base/Progress.h"
#include "core/base/Warning.h"
#include "core/checkpoint/LoadOptions.h"
#include "core/model/ModelShape.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace vitrine {

struct Model;
struct TextEncoder;

/// Reads a model's folder, a weight file or a LoRA adapter. A head without names gets empty labels. What was left out
/// is in Model::warnings. Where the files cannot say something that changes a number, it throws an Error that has
/// every such question.
Model loadModel(const std::filesystem::path& path, const LoadOptions& options = {}, const Progress& progress = {});

/// The text tower of a CLIP or SigLIP checkpoint, which loadModel leaves on the disk. Throws Error::Code::Usage for a
/// model that has none.
TextEncoder loadTextEncoder(const std::filesystem::path& path, const LoadOptions& options = {},
                            const Progress& progress = {});

/// Validates a model without reading the weights' values.
ModelShape describeModel(const std::filesystem::path& path, const LoadOptions& options = {},
                         Warnings* warnings = nullptr);

/// Every existing file whose change would change the model. It opens no weight file and throws no Error: of a
/// checkpoint that cannot be loaded, it gives the files that it got to.
std::vector<std::filesystem::path> checkpointFiles(const std::filesystem::path& path, const LoadOptions& options);

/// The folders that may hold the model's tokenizer, its own first and then that of an adapter's base model.
std::vector<std::filesystem::path> checkpointFolders(const std::filesystem::path& path, const LoadOptions& options);

/// The hub id that findBaseModel would be asked for. Nothing unless this is an adapter whose base is not on the disk.
std::optional<std::string> adapterBaseModel(const std::filesystem::path& path);

/// Whether a file, or one directly in a folder, has the name of a model's file.
bool looksLikeCheckpoint(const std::filesystem::path& path);

} // namespace vitrine
