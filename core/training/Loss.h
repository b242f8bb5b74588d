#pragma once

#include "core/model/Model.h"

#include <span>

namespace vitrine {

class BatchValues;

/// Photos at the model's own input size -> logits [photos, C]
Matrix batchLogits(const Model& model, std::span<const ModelInput> photos);

/// Returns the sum of the photos' cross-entropies times `share`, and adds its gradient to `gradient`. `values` is
/// where the forward pass keeps its activations.
double addLossGradient(const Model& model, std::span<const ModelInput> photos, std::span<const int> labels, float share,
                       BatchValues& values, Model& gradient);

} // namespace vitrine
