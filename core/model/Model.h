#pragma once

#include "core/base/Warning.h"
#include "core/image/Recipe.h"
#include "core/kernels/Activation.h"
#include "core/model/Embedding.h"
#include "core/model/ModelShape.h"
#include "core/model/PatchMerging.h"
#include "core/model/Readout.h"

#include <memory>
#include <vector>

namespace vitrine {

struct Decoder;
struct ResNet;

/// One encoder block, of width D and MLP size F. The heads' joint width is D too, or ModelShape::attentionWidth().
struct Block {
    LayerNorm attentionNorm;
    Linear qkv;            ///< D -> 3D: all queries, then all keys, then all values
    Linear projection;     ///< D -> D, from the joined heads
    Vector attentionScale; ///< [D] LayerScale, or empty
    LayerNorm mlpNorm;
    Linear widen;    ///< D -> F; or 2F in a gated MLP, which is activation(first half) * second half
    Linear narrow;   ///< F -> D
    Vector mlpScale; ///< [D] LayerScale, or empty
    // Only Swin has these.
    std::optional<PatchMerging> merging; ///< It comes before the first block of each stage but the first.
    Matrix positionBias;                 ///< [(2M - 1)², heads]: by the offset from a key to its query
};

/// A validated checkpoint. Families differ in this data only.
struct Model {
    ModelShape shape;
    Recipe recipe;
    Activation activation = Activation::Gelu;
    Embedding embedding;
    std::vector<Block> blocks;
    Readout readout;
    Warnings warnings;                      ///< What loading left out.
    float rotaryBase = 0;                   ///< θ, where shape.isRotary.
    std::shared_ptr<const Decoder> decoder; ///< The decoder is null unless shape.hasDecoder.
    std::shared_ptr<const ResNet> resNet;   ///< It takes the place of `blocks`, in a model without attention.
};

} // namespace vitrine
