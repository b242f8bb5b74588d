#pragma once

#include "core/checkpoint/formats/StoredTensor.h"

// LoRA (Hu et al. 2022):  W' = W + s B A, with A [r, inputs], B [outputs, r] and s = alpha / r, or alpha / √r.
// DoRA (Liu et al. 2024) then scales each row of W' to a learned length.

namespace vitrine {

/// W', whose rows are computed when they are read. The caller has checked the shapes. `lengths` are DoRA's.
StoredTensor mergedWeight(const StoredTensor& base, const StoredTensor& a, const StoredTensor& b,
                          const std::optional<StoredTensor>& lengths, float scale);
/// base + scale * added, for an adapter whose B has a bias.
StoredTensor mergedBias(const StoredTensor& base, const StoredTensor& added, float scale);

} // namespace vitrine
