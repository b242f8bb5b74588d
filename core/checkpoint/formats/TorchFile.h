#pragma once

#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/formats/StoredTensor.h"

namespace vitrine {

/// Whether the file starts as one that torch.save wrote.
bool isTorchFile(const CheckpointFile& file);

/// The tensors of such a file, zipped or legacy, without running its code. Nested keys are joined with dots.
StoredTensors readTorchFile(const CheckpointFile& file);

} // namespace vitrine
