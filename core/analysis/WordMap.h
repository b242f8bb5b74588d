#pragma once

#include "core/analysis/PatchMap.h"
#include "core/base/Matrix.h"

namespace vitrine {

struct Model;
class Trace;

/// [N, D]: the y that the read-out gives when it may attend to one patch alone, after `layer`. In SigLIP, that is the
/// pooling head on the patch's token. In CLIP, it is that block's attention output for the patch's own value, without
/// the residual or the MLP (after Zhou et al. 2022). It is the same for all words, so it can be kept.
/// Where the classes are not words, it is the read-out of the patch's token.
Matrix patchFeatures(const Model& model, const Trace& trace, int layer);

/// The cosine between one word and each of those `features`. Throws Error::Code::Usage unless the model's classes are
/// words.
PatchMap wordMap(const Model& model, const ConstMatrixRef& features, Grid grid, int classIndex);

/// `map` blurred by a Gaussian whose deviation is in patches. The edges are mirrored.
PatchMap smoothed(PatchMap map, double deviation);

} // namespace vitrine
