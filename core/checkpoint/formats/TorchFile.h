#pragma once

#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/formats/WeightFile.h"

namespace vitrine {

/// Whether the file starts as one that torch.save wrote.
bool isTorchFile(const CheckpointFile& file);

/// Such a file, zipped or legacy, without running its code. Nested keys are joined with dots. A model that was pickled
/// whole gives the tensors of its state dictionary.
WeightFile readTorchFile(const CheckpointFile& file);

} // namespace vitrine
