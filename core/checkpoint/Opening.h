#pragma once

#include "core/checkpoint/Location.h"
#include "core/checkpoint/families/Family.h"

namespace vitrine {

/// The checkpoint's tensors, with no value read yet, and what goes with them.
struct OpenedCheckpoint {
    CheckpointSource source;
    Backbone backbone;
    bool borrowsLabels = false; ///< An adapter brought the head, and its base model the config.
};

/// Finds the backbone, merges an adapter, and decides which of the files beside the weights describe them.
OpenedCheckpoint openCheckpoint(const std::filesystem::path& path, const LoadOptions& options);

} // namespace vitrine
