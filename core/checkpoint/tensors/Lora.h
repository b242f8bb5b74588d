#pragma once

#include "core/checkpoint/Config.h"
#include "core/checkpoint/tensors/Backbone.h"

namespace vitrine {

/// Applies a LoRA adapter of PEFT, given as its adapter_config.json and its tensors. Nothing is read yet: each merged
/// tensor computes its values when asked for them. Returns whether the adapter brought a head of its own.
bool applyLora(Backbone& backbone, const Config& config, const StoredTensors& adapter);

/// Throws, naming the method, unless the adapter is of a kind that applyLora merges exactly.
void requirePlainLora(const Config& config);

} // namespace vitrine
