#include "core/analysis/Explanation.h"

#include "core/analysis/TokenRow.h"
#include "core/model/Backward.h"

namespace vitrine {

PatchMap relevance(const Gradients& gradients, const InputGeometry& geometry, int query)
{
    // Chefer et al. 2021: M_l [T, T] is the heads' mean of max(0, G * A), so it keeps the attention that raises the
    // class's logit. The identity stands for the residual connection. R = (I + M_L) ... (I + M_1), of which one row is
    // carried down from the last layer.
    Vector row = querySelector(geometry, query); // [T]
    if (query == meanOfPatches && gradients.weightedPooling.size() > 0)
        row = gradients.weightedPooling; // The pooling is one more step, with no residual.
    for (auto layer = gradients.weightedAttention.size(); layer-- > 0;)
        row += (row * gradients.weightedAttention[layer]).eval();
    PatchMap map = toPatchMap(geometry, row);
    map.kind = PatchMap::Kind::Score;
    return map;
}

PatchMap gradCam(const Gradients& gradients, const InputGeometry& geometry)
{
    // Selvaraju et al. 2017: a channel's weight is its mean gradient over the patches, and the map [N] is the positive
    // part of the weighted sum. The last block's output has no gradient at the patches of a model that reads its class
    // token, so the channels are those of that block's first LayerNorm.
    const Vector weights = gradients.lastNormGradient.bottomRows(geometry.grid().count()).colwise().mean(); // [D]
    PatchMap map = toPatchMap(geometry, (weights * gradients.lastNorm.transpose()).cwiseMax(0));
    map.kind = PatchMap::Kind::Rectified;
    return map;
}

} // namespace vitrine
