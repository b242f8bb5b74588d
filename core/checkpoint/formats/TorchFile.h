#pragma once

#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/formats/StoredTensor.h"

namespace vitrine {

/// Whether the file starts as one that torch.save wrote.
bool isTorchFile(const CheckpointFile& file);

/// Finds the state dictionary in such a file, zipped or legacy, and runs none of its code.
StoredTensors readTorchFile(const CheckpointFile& file);

} // namespace vitrine
