#pragma once

#include "core/image/Preprocess.h"
#include "core/model/ModelShape.h"

#include <optional>

namespace vitrine {

/// The points at which the forward pass shows its values, in the order in which it reaches them. A hook may read a
/// value or change it. Layers and heads count from 0. T tokens, N patches, width D, head width d, MLP size F.
/// In Swin these are the layer's own, and from qkv to headOutput the rows are in window order: see Windows. A ResNet's
/// block shows blockInput, and its output as mlpActivated and blockOutput.
class Hooks {
public:
    virtual ~Hooks() = default;

    virtual void input(ModelInput& /*input*/) {}
    /// [N, D] x_p E, after the norm that some models have there
    virtual void patchEmbeddings(MatrixRef /*embeddings*/) {}
    /// [T, D] E_pos, before it is added
    virtual void positions(MatrixRef /*positions*/) {}

    /// Once before the first block that is run, whichever that is.
    virtual void encoderStarts(const ModelShape& /*shape*/) {}
    /// [N, d/2] the angles of rotary positions, in a model that has them. The backward pass shows them too.
    virtual void rotaryAngles(MatrixRef /*angles*/) {}
    /// [(2M - 1)², heads] the table of Swin's relative position bias
    virtual void positionBias(int /*layer*/, MatrixRef /*table*/) {}
    /// [T, D] z_{l-1}, after any merging
    virtual void blockInput(int /*layer*/, MatrixRef /*tokens*/) {}
    /// [T, D] LN(z_{l-1})
    virtual void attentionInput(int /*layer*/, MatrixRef /*normed*/) {}
    /// A hook that already has this layer's [T, 3D], from before any rotation, may write it and return true. That saves
    /// the product.
    virtual bool fillsQkv(int /*layer*/, MatrixRef /*qkv*/) { return false; }
    /// [T, 3D] queries (not yet scaled, and after any rotation), keys, values
    virtual void qkv(int /*layer*/, MatrixRef /*qkv*/) {}
    /// A hook that keeps attention may offer a [T, T] place for it to be computed in, which saves a copy.
    virtual std::optional<MatrixRef> placeForAttention(HeadId /*head*/) { return std::nullopt; }
    /// [T, 2] each query's largest q·k, and the reciprocal of its softmax sum. Nothing is computed from these.
    virtual void softmaxTotals(HeadId /*head*/, const ConstMatrixRef& /*totals*/) {}
    /// [T, T] after softmax, one row a query. The heads of a layer arrive concurrently.
    virtual void attention(HeadId /*head*/, MatrixRef /*weights*/) {}
    /// [T, d] before the output projection. The heads of a layer arrive concurrently.
    virtual void headOutput(HeadId /*head*/, MatrixRef /*output*/) {}
    /// [T, D] z'_l
    virtual void afterAttention(int /*layer*/, MatrixRef /*tokens*/) {}
    /// [T, D] LN(z'_l)
    virtual void mlpInput(int /*layer*/, MatrixRef /*normed*/) {}
    /// [T, F] before the activation; [T, 2F] in a gated MLP
    virtual void mlpWidened(int /*layer*/, MatrixRef /*widened*/) {}
    /// [T, F]
    virtual void mlpActivated(int /*layer*/, MatrixRef /*activated*/) {}
    /// [T, D] z_l
    virtual void blockOutput(int /*layer*/, MatrixRef /*tokens*/) {}

    // The backward pass shows gradients in reverse order. A hook that changed a value applies that change's
    // derivative here.

    /// [T, D]
    virtual void blockOutputGradient(int /*layer*/, MatrixRef /*gradient*/) {}
    /// [T, F]
    virtual void mlpActivatedGradient(int /*layer*/, MatrixRef /*gradient*/) {}
    /// [T, d] The heads of a layer arrive concurrently.
    virtual void headOutputGradient(HeadId /*head*/, MatrixRef /*gradient*/) {}
    /// [T, D]
    virtual void blockInputGradient(int /*layer*/, MatrixRef /*gradient*/) {}
};

} // namespace vitrine
