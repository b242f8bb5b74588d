// These enter the forward pass part of the way through, for sweeps that change one layer of a recorded run.

#pragma once

#include "core/model/Forward.h"

namespace vitrine {

/// Does what predict() does, from the input [T, D] of layer `first`.
Output predictFrom(const Model& model, const ConstMatrixRef& tokens, Grid grid, int first, const HookList& hooks = {},
                   const Progress& progress = {});

/// Runs the rest of one block of a plain ViT, from equation 8: its input [T, D] and its heads' outputs side by side ->
/// [T, D].
Matrix finishBlock(const Model& model, int layer, const ConstMatrixRef& tokens, const ConstMatrixRef& joinedHeads,
                   const HookList& hooks = {});

} // namespace vitrine
