#pragma once

// Writes a model from NewModel.h as a checkpoint of transformers or timm, which that library and Vitrine both load.

#include "core/checkpoint/Checkpoint.h"

#include <string_view>

namespace vitrine {

/// How a model is saved. The default is transformers' ViT.
struct ModelFormat {
    Library library = Library::Transformers;
    std::string config = "{}"; ///< The base model's config.json, of which all that is still true is kept.
};

/// Returns the checkpoint's format. Throws Error::Code::Model unless it has a config of one of the two libraries.
ModelFormat formatOf(const std::filesystem::path& path, const LoadOptions& options);

struct ModelFile {
    std::string name;
    /// Hands out its bytes, a part at a time, while the model lives.
    std::function<void(const std::function<void(std::string_view)>&)> write;
};

std::vector<ModelFile> modelFiles(const Model& model, const ModelFormat& format);

} // namespace vitrine
