#pragma once

#include "core/checkpoint/formats/WeightFile.h"

namespace vitrine {

/// The program whose names a file's tensors had, where that is none of the layouts that the readers know.
enum class Origin { Known, Google, Jeonsworld, OpenClip, OpenAi };

/// Gives the tensors of Google's .npz files and of jeonsworld's port the names and axes of timm, and those of OpenCLIP
/// and OpenAI the names and axes of transformers. No value is read. Messages still use the file's own names.
Origin renameToKnownLayout(WeightFile& file);

} // namespace vitrine
