#pragma once

#include "core/analysis/PatchMap.h"
#include "core/image/InputGeometry.h"

namespace vitrine {

struct Gradients;

/// Class relevance (Chefer, Gur and Wolf 2021). `query` is a token's index or meanOfPatches. The model must
/// have attention.
PatchMap relevance(const Gradients& gradients, const InputGeometry& geometry, int query);

/// Grad-CAM (Selvaraju et al. 2017), at the output of the last block's first LayerNorm, or at a ResNet's last feature
/// map.
PatchMap gradCam(const Gradients& gradients, const InputGeometry& geometry);

} // namespace vitrine
