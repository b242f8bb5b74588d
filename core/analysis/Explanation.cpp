#include "core/analysis/Explanation.h"

#include "core/analysis/TokenRow.h"
#include "core/model/Backward.h"

namespace vitrine {

PatchMap relevance(const Gradients& gradients, const InputGeometry& geometry, int query)
{
    // Chefer et al. 2021: M_l [T, T] is the heads' mean of max(0, G * A), so it keeps the attention that raises the
    // class's logit. The identity stands for the residual connection. R = (I + M_L) ... (I + M_1), of which one row is
    // carried down from the last layer.
    const ModelShape& shape = gradients.shape;
    const auto gridAt = [&](int layer) { return shape.geometryAt(geometry, layer).grid(); };
    Vector row = querySelector(shape.geometryAt(geometry, shape.layers - 1), query); // [T]
    if (query == meanOfPatches && gradients.weightedPooling.size() > 0)
        row = gradients.weightedPooling; // The pooling is one more step, with no residual.
    for (int layer = shape.layers - 1; layer >= 0; --layer) {
        row += Windows(shape, gridAt(-1), layer).carry(row, gradients.weightedAttention[layer]);
        row = splitMerged(row, gridAt(layer), gridAt(layer - 1));
    }
    PatchMap map = toPatchMap(shape.geometryAt(geometry, 0), row);
    map.kind = PatchMap::Kind::Score;
    return map;
}

PatchMap gradCam(const Gradients& gradients, const InputGeometry& geometry)
{
    // Selvaraju et al. 2017: a channel's weight is its mean gradient over the patches, and the map [N] is the positive
    // part of the weighted sum. The last block's output has no gradient at the patches of a model that reads its class
    // token, so the channels are those of that block's first LayerNorm.
    const InputGeometry last = gradients.shape.geometryAt(geometry, gradients.shape.layers - 1);
    const Vector weights = gradients.lastNormGradient.bottomRows(last.grid().count()).colwise().mean(); // [D]
    PatchMap map = toPatchMap(last, (weights * gradients.lastNorm.transpose()).cwiseMax(0));
    map.kind = PatchMap::Kind::Rectified;
    return map;
}

} // namespace vitrine
