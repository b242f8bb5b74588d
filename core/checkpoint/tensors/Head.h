#pragma once

#include "core/checkpoint/tensors/Backbone.h"

namespace vitrine {

/// Moves the classifier, if the extras have one that their shapes describe in full, into the backbone's tensors: as
/// "head", with "head_dist" beside it or "head_norm" before it. Warns of what it assumes or leaves out, and returns
/// whether it left out a layer.
bool adoptHead(Backbone& backbone, Warnings& warnings);

} // namespace vitrine
