#pragma once

#include "core/kernels/Buffer.h"
#include "core/model/Forward.h"
#include "core/model/Rotary.h"
#include "core/model/Windows.h"

#include <functional>

namespace vitrine {

/// What the forward pass left of each block, in the shapes that its hooks saw.
class ForwardValues {
public:
    virtual ~ForwardValues() = default;

    /// [T, D] z_{l-1}
    virtual ConstMatrixRef tokensBefore(int layer) const = 0;
    /// [T, d]
    virtual ConstMatrixRef queries(HeadId head) const = 0;
    virtual ConstMatrixRef keys(HeadId head) const = 0;
    /// [T, D] v, for all heads
    virtual ConstMatrixRef values(int layer) const = 0;
    /// Shows `visit` A [T, T].
    virtual void withAttention(HeadId head, const std::function<void(const ConstMatrixRef&)>& visit) const = 0;
    /// [T, D] the heads' outputs. Only the gradients of weights need them.
    virtual ConstMatrixRef joinedHeads(int /*layer*/) const { return Eigen::Map<const Matrix>(nullptr, 0, 0); }
    /// [T, D] z'_l
    virtual ConstMatrixRef tokensAfterAttention(int layer) const = 0;
    /// [T, F] before the activation; [T, 2F] in a gated MLP
    virtual ConstMatrixRef widened(int layer) const = 0;
};

/// The backward pass of the encoder, a block at a time. Its matrices are allocated once, and used by all layers
/// of one stage.
class BlockGradient {
public:
    /// For `rows` tokens in all, of which the forward pass was told `sequences`. `layer` is any of the stage's.
    BlockGradient(const Model& model, const ForwardValues& values, int rows, const Sequences& sequences, Hooks& hooks,
                  int layer = 0);

    /// Carries dz [rows, D] from the block's output to its input. Each of the others may be null. The gradients of the
    /// block's weights are added to `dBlock`, and the mean over heads of max(0, dA * A) to `weightedAttention` [T, T],
    /// or [R, S] in Swin.
    void through(int layer, Matrix& dz, Block* dBlock, Matrix* weightedAttention);

    /// [rows, D] at the output of the first LayerNorm of the block that was last gone through.
    ConstMatrixRef dNormed() const { return m_dNormed[0]; }

private:
    void throughMlp(int layer, MatrixRef dz, Block* dBlock);
    void throughAttention(int layer, MatrixRef dWanted, MatrixRef dz, Block* dBlock, Matrix* weightedAttention);
    void throughHead(HeadId head, const ConstMatrixRef& attention, int slot, bool weighs);
    MatrixRef intoBranch(MatrixRef dz, const Vector& scale);
    ConstMatrixRef normed(const LayerNorm& norm, const ConstMatrixRef& x);
    void addScaleGradient(const Linear& last, const ConstMatrixRef& x, const ConstMatrixRef& dz, Vector& dScale);

    const Model& m_model;
    const ForwardValues& m_values;
    Hooks& m_hooks;
    Sequences m_sequences;
    ModelShape m_shape;
    Windows m_windows;
    int m_tokens; ///< In one sequence or window.
    int m_rows;   ///< In all of those.
    MatrixStack m_rearranged;
    Rotation m_rotation;
    MatrixStack m_dBranch;      ///< [T, D]
    MatrixStack m_dNormed;      ///< [T, D]
    MatrixStack m_dJoinedHeads; ///< [T, D]
    MatrixStack m_dQkv;         ///< [T, 3D]
    MatrixStack m_dWidened;     ///< [T, F], or [T, 2F] in a gated MLP
    MatrixStack m_dAttention;   ///< [T, T] for each head in progress
    MatrixStack m_weighted;     ///< [T, T] for each head in progress
};

} // namespace vitrine
