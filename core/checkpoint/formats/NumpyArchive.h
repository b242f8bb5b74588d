#pragma once

#include "core/checkpoint/formats/StoredTensor.h"

namespace vitrine {

/// The arrays of an .npz file, stored or deflated, by their keys.
StoredTensors readNumpyArchive(const std::filesystem::path& path);
/// The array of an .npy file.
StoredTensor readNumpyFile(const std::filesystem::path& path);

} // namespace vitrine
