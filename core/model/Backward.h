#pragma once

#include "core/model/Trace.h"

#include <vector>

namespace vitrine {

/// What class relevance and Grad-CAM need of one logit's gradient. A is attention and G the gradient with respect to
/// it. Swin's [T, T] are [R, S]. A ResNet has only the two for Grad-CAM, which are of its last feature map.
struct Gradients {
    ModelShape shape;
    std::vector<Matrix> weightedAttention; ///< For each layer, [T, T]: the mean over heads of max(0, G * A)
    Matrix lastNorm;                       ///< [T, D] the output of the last block's first LayerNorm
    Matrix lastNormGradient;               ///< [T, D] the gradient with respect to it
    Vector weightedPooling; ///< [T] as weightedAttention, of a pooling by attention; empty in any other model
};

/// Differentiates the logit of `classIndex` through the run that `trace` recorded of `model`, experiments included.
/// Each block is run again unless the Trace kept its activations. Throws Error::Code::Usage if there is no such class,
/// and Error::Code::Limit if the result would not fit in memory.
Gradients backward(const Model& model, const Trace& trace, int classIndex, const Progress& progress = {});

/// [3 * H, W]: the gradient at trace.input().pixels, from `dTokens` [T, D] at the output of `layer`.
Matrix pixelGradient(const Model& model, const Trace& trace, int layer, Matrix dTokens, const Progress& progress = {});

} // namespace vitrine
