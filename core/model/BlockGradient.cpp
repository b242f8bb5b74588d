// The blocks of Forward.cpp in reverse, under the same equation numbers. dx is the gradient of a logit, or of the
// loss, with respect to x, and * is element-wise. In y = x Wᵀ + b, dx = dy W and dW = dyᵀ x.

#include "core/model/BlockGradient.h"

#include "core/kernels/Operations.h"
#include "core/model/Cost.h"

#include <cmath>

namespace vitrine {

BlockGradient::BlockGradient(const Model& model, const ForwardValues& values, int rows, const Sequences& sequences,
                             Hooks& hooks, int layer)
    : m_model(model), m_values(values), m_hooks(hooks), m_sequences(sequences), m_shape(model.shape.at(layer)),
      m_windows(model.shape, sequences.grid.value_or(Grid()), layer), m_tokens(m_windows.size(rows / sequences.count)),
      m_rows(m_windows.rows(rows)), m_rotation(rotationFor(model, sequences, rows, {&hooks})),
      m_dBranch(1, rows, m_shape.width), m_dNormed(1, rows, m_shape.width),
      m_dJoinedHeads(1, m_rows, m_shape.attentionWidth()), m_dQkv(1, m_rows, 3 * m_shape.attentionWidth()),
      m_dWidened(1, rows, m_shape.widenedSize()), m_dAttention(concurrentHeads(m_shape, m_tokens), m_tokens, m_tokens),
      m_weighted(m_dAttention.count(), m_rows / sequences.count, m_tokens)
{
}

void BlockGradient::through(int layer, Matrix& dz, Block* dBlock, Matrix* weightedAttention)
{
    eigen_assert(!weightedAttention || m_sequences.count == 1);
    m_windows = Windows(m_model.shape, m_sequences.grid.value_or(Grid()), layer);
    // The rows that the block computed: all, or the first of each sequence.
    const int step = m_sequences.firstTokenOnly && layer == m_shape.layers - 1 ? m_tokens : 1;
    Eigen::Map<Matrix, 0, Eigen::OuterStride<>> dWanted(dz.data(), dz.rows() / step, dz.cols(), step * dz.cols());

    m_hooks.blockOutputGradient(layer, dz);
    throughMlp(layer, dWanted, dBlock);
    throughAttention(layer, dWanted, dz, dBlock, weightedAttention);
    m_hooks.blockInputGradient(layer, dz);
}

/// z_l = MLP(LN(z'_l)) + z'_l                                                                                (3)
void BlockGradient::throughMlp(int layer, MatrixRef dz, Block* dBlock)
{
    const Block& block = m_model.blocks[layer];
    const ConstMatrixRef z = m_values.tokensAfterAttention(layer); // [T, D]
    MatrixRef dWidened = m_dWidened[0].topRows(dz.rows());         // [T, F]
    const MatrixRef dActivated = dWidened.leftCols(m_shape.mlpSize);
    const MatrixRef dNormed = m_dNormed[0].topRows(dz.rows()); // [T, D]

    // MLP(x) = GELU(x W_1 + b_1) W_2 + b_2
    const MatrixRef dBranch = intoBranch(dz, block.mlpScale);
    if (dBlock) {
        const MatrixRef& activated = dActivated; // Computed again, in the place that its gradient then takes.
        activate(m_model.activation, m_values.widened(layer), activated);
        dBlock->narrow.addOuterProducts(activated, dBranch);
        addScaleGradient(block.narrow, activated, dz, dBlock->mlpScale);
    }
    block.narrow.applyTransposed(dBranch, dActivated);
    m_hooks.mlpActivatedGradient(layer, dActivated);
    activateBackward(m_model.activation, m_values.widened(layer), m_shape.mlpSize, dWidened);
    if (dBlock)
        dBlock->widen.addOuterProducts(normed(block.mlpNorm, z), dWidened);
    block.widen.applyTransposed(dWidened, dNormed);
    block.mlpNorm.addGradient(z, dNormed, dz, dBlock ? &dBlock->mlpNorm : nullptr);
}

/// z'_l = MSA(LN(z_{l-1})) + z_{l-1}                                                                         (2)
void BlockGradient::throughAttention(int layer, MatrixRef dWanted, MatrixRef dz, Block* dBlock,
                                     Matrix* weightedAttention)
{
    // MSA(z) = [SA_1(z); SA_2(z); ...; SA_k(z)] U_msa                                                        (8)
    const Block& block = m_model.blocks[layer];
    const MatrixRef dBranch = intoBranch(dWanted, block.attentionScale);
    if (dBlock) {
        dBlock->projection.addOuterProducts(m_values.joinedHeads(layer), dBranch);
        addScaleGradient(block.projection, m_values.joinedHeads(layer), dWanted, dBlock->attentionScale);
    }
    const MatrixRef dInWindows = m_windows.partition(dBranch, m_rearranged);
    const Eigen::Index queries = dInWindows.rows();
    block.projection.applyTransposed(dInWindows, m_dJoinedHeads[0].topRows(queries));

    // A few heads at a time, added up in their own order so that the thread count does not matter.
    const int heads = m_shape.heads;
    for (int first = 0; first < heads; first += m_dAttention.count()) {
        const int count = std::min(m_dAttention.count(), heads - first);
        parallelFor(count, [&](int slot) {
            const HeadId head{layer, first + slot};
            m_values.withAttention(head, [&](const ConstMatrixRef& attention) {
                throughHead(head, attention, slot, weightedAttention != nullptr);
            });
        });
        if (!weightedAttention)
            continue;
        forEachRow(weightedAttention->topRows(queries), [&](Eigen::Index row) {
            for (int slot = 0; slot < count; ++slot)
                weightedAttention->row(row) += m_weighted[slot].row(row) * (1 / float(heads));
        });
    }

    // [q, k, v] = z U_qkv                                                                                    (5)
    const ConstMatrixRef z = m_values.tokensBefore(layer);             // [T, D]
    const MatrixRef dQkv = m_windows.reverse(m_dQkv[0], m_rearranged); // [T, 3D]
    m_rotation.undo(dQkv);
    if (dBlock)
        dBlock->qkv.addOuterProducts(normed(block.attentionNorm, z), dQkv);
    block.qkv.applyTransposed(dQkv, m_dNormed[0]);
    block.attentionNorm.addGradient(z, m_dNormed[0], dz, dBlock ? &dBlock->attentionNorm : nullptr);
}

void BlockGradient::throughHead(HeadId head, const ConstMatrixRef& attention, int slot, bool weighs)
{
    const int d = m_shape.headWidth();
    const int all = m_shape.attentionWidth();
    const int column = head.head * d;
    const int count = m_rows / m_tokens;
    const int queries = int(attention.rows()) / count;
    m_hooks.headOutputGradient(head, m_dJoinedHeads[0].block(0, column, attention.rows(), d));

    for (int sequence = 0; sequence < count; ++sequence) {
        const int top = sequence * m_tokens;
        const ConstMatrixRef a = attention.middleRows(sequence * queries, queries);                // [T, T]
        const MatrixRef dOutput = m_dJoinedHeads[0].block(sequence * queries, column, queries, d); // [T, d]
        MatrixRef dq = m_dQkv[0].block(top, column, m_tokens, d);                                  // [T, d]
        const MatrixRef dk = m_dQkv[0].block(top, all + column, m_tokens, d);                      // [T, d]
        const MatrixRef dv = m_dQkv[0].block(top, 2 * all + column, m_tokens, d);                  // [T, d]

        // SA = A v, so dA = dSA vᵀ and dv = Aᵀ dSA                                                           (7)
        const MatrixRef dAttention = m_dAttention[slot].topRows(queries); // [T, T]
        multiplyByTransposed(dOutput, m_values.values(head.layer).block(top, column, m_tokens, d), dAttention);
        multiplyTransposedBy(a, dOutput, dv);
        if (weighs) {
            MatrixRef weighted = m_weighted[slot].middleRows(top, queries); // [T, T]
            forEachRow(a, [&](Eigen::Index row) {
                weighted.row(row) = dAttention.row(row).cwiseProduct(a.row(row)).cwiseMax(0);
            });
        }

        // A = softmax(S / √d), so in each row dS = A * (dA - Σ(dA * A)) / √d                                 (6)
        const MatrixRef dScores = dAttention; // [T, T], in place
        softmaxBackward(a, 1 / std::sqrt(float(d)), dScores);

        // S = q kᵀ, so dq = dS k and dk = dSᵀ q
        multiply(dScores, m_values.keys(head).middleRows(top, m_tokens), dq.topRows(queries));
        dq.bottomRows(m_tokens - queries).setZero();
        multiplyTransposedBy(dScores, m_values.queries(head).middleRows(top, queries), dk);
    }
}

/// [T, D] dz, back through LayerScale where there is one.
MatrixRef BlockGradient::intoBranch(MatrixRef dz, const Vector& scale)
{
    if (scale.size() == 0)
        return dz;
    MatrixRef dBranch = m_dBranch[0].topRows(dz.rows());
    forEachRow(dz, [&](Eigen::Index row) { dBranch.row(row) = dz.row(row).cwiseProduct(scale); });
    return dBranch;
}

/// LN(x) is computed again, in the place that its gradient then takes, which saves keeping it.
ConstMatrixRef BlockGradient::normed(const LayerNorm& norm, const ConstMatrixRef& x)
{
    const MatrixRef y = m_dNormed[0].topRows(x.rows());
    norm.apply(x, y);
    return y;
}

/// z += scale * last(x), so dScale = Σ dz * last(x), over the tokens.
void BlockGradient::addScaleGradient(const Linear& last, const ConstMatrixRef& x, const ConstMatrixRef& dz,
                                     Vector& dScale)
{
    if (dScale.size() == 0)
        return;
    const MatrixRef branch = m_dNormed[0].topRows(x.rows()); // [T, D]
    last.apply(x, branch);
    for (Eigen::Index row = 0; row < dz.rows(); ++row)
        dScale += dz.row(row).cwiseProduct(branch.row(row));
}

} // namespace vitrine
