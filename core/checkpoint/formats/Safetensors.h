#pragma once

#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/formats/StoredTensor.h"

namespace vitrine {

/// Reads and validates the header. Values are read when a tensor is asked for them.
StoredTensors readSafetensors(const CheckpointFile& file);

} // namespace vitrine
