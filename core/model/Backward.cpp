// The steps of Forward.cpp in reverse, under the same equation numbers. dx is the gradient of the chosen logit with
// respect to x, and * is element-wise. No gradient of a weight is needed.

#include "core/model/Backward.h"

#include "core/base/Memory.h"
#include "core/kernels/Operations.h"
#include "core/model/ExperimentHooks.h"

#include <cmath>

namespace vitrine {
namespace {

/// Carries dz from a block's output to its input. Its matrices are allocated once, and used by all layers.
class BlockGradient {
public:
    BlockGradient(const Model& model, const Trace& trace, const KeptActivations& kept, Hooks& hooks)
        : m_model(model), m_trace(trace), m_kept(kept), m_hooks(hooks), m_tokens(trace.geometry().tokenCount()),
          m_dBranch(1, m_tokens, model.shape.width), m_dNormed(1, m_tokens, model.shape.width),
          m_dJoinedHeads(1, m_tokens, model.shape.attentionWidth()),
          m_dQkv(1, m_tokens, 3 * model.shape.attentionWidth()), m_dWidened(1, m_tokens, model.shape.widenedSize()),
          m_dAttention(concurrentHeads(model.shape, m_tokens), m_tokens, m_tokens),
          m_weighted(m_dAttention.count(), m_tokens, m_tokens)
    {
    }

    /// z_l = MLP(LN(z'_l)) + z'_l                                                                            (3)
    void throughMlp(int layer, MatrixRef dz)
    {
        const Block& block = m_model.blocks[layer];
        MatrixRef dWidened = m_dWidened[0]; // [T, F]
        block.narrow.applyTransposed(intoBranch(dz, block.mlpScale), dWidened.leftCols(m_model.shape.mlpSize));
        activateBackward(m_model.activation, m_kept.widened(layer), m_model.shape.mlpSize, dWidened);
        block.widen.applyTransposed(dWidened, m_dNormed[0]);
        block.mlpNorm.addGradient(m_kept.tokensAfterAttention(layer), m_dNormed[0], dz);
    }

    /// z'_l = MSA(LN(z_{l-1})) + z_{l-1}                                                                     (2)
    /// Returns [T, T], the mean over heads of max(0, dA * A).
    Matrix throughAttention(int layer, MatrixRef dz)
    {
        // MSA(z) = [SA_1(z); SA_2(z); ...; SA_k(z)] U_msa                                                    (8)
        const Block& block = m_model.blocks[layer];
        block.projection.applyTransposed(intoBranch(dz, block.attentionScale), m_dJoinedHeads[0]);

        // A few heads at a time, added up in their own order so that the thread count does not matter.
        const int heads = m_model.shape.heads;
        Matrix mean = Matrix::Zero(m_tokens, m_tokens);
        for (int first = 0; first < heads; first += m_weighted.count()) {
            const int count = std::min(m_weighted.count(), heads - first);
            parallelFor(count, [&](int slot) {
                const HeadId head{layer, first + slot};
                m_trace.withAttention(head, [&](const ConstMatrixRef& weights) { throughHead(head, weights, slot); });
            });
            forEachRow(mean, [&](Eigen::Index row) {
                for (int slot = 0; slot < count; ++slot)
                    mean.row(row) += m_weighted[slot].row(row) * (1 / float(heads));
            });
        }

        // [q, k, v] = z U_qkv                                                                                (5)
        block.qkv.applyTransposed(m_dQkv[0], m_dNormed[0]);
        block.attentionNorm.addGradient(m_trace.hidden(layer), m_dNormed[0], dz);
        return mean;
    }

    /// [T, D] at the output of the LayerNorm that was last gone through.
    ConstMatrixRef dNormed() const { return m_dNormed[0]; }

private:
    /// [T, D] dz, back through LayerScale where there is one.
    MatrixRef intoBranch(MatrixRef dz, const Vector& scale)
    {
        if (scale.size() == 0)
            return dz;
        MatrixRef dBranch = m_dBranch[0];
        forEachRow(dz, [&](Eigen::Index row) { dBranch.row(row) = dz.row(row).cwiseProduct(scale); });
        return dBranch;
    }

    void throughHead(HeadId head, const ConstMatrixRef& attention, int slot)
    {
        const int d = m_model.shape.headWidth();
        const int all = m_model.shape.attentionWidth();
        const int column = head.head * d;
        const MatrixRef dq = m_dQkv[0].middleCols(column, d);              // [T, d]
        const MatrixRef dk = m_dQkv[0].middleCols(all + column, d);        // [T, d]
        const MatrixRef dv = m_dQkv[0].middleCols(2 * all + column, d);    // [T, d]
        const MatrixRef dOutput = m_dJoinedHeads[0].middleCols(column, d); // [T, d]
        m_hooks.headOutputGradient(head, dOutput);

        // SA = A v, so dA = dSA vᵀ and dv = Aᵀ dSA                                                           (7)
        MatrixRef dAttention = m_dAttention[slot]; // [T, T]
        multiplyByTransposed(dOutput, m_kept.values(head.layer).middleCols(column, d), dAttention);
        multiplyTransposedBy(attention, dOutput, dv);

        // A = softmax(S / √d), so in each row dS = (dA * A - A Σ(dA * A)) / √d                               (6)
        MatrixRef weighted = m_weighted[slot]; // [T, T]
        MatrixRef dScores = dAttention;        // [T, T], in place
        const float scale = 1 / std::sqrt(float(d));
        forEachRow(attention, [&](Eigen::Index row) {
            auto product = weighted.row(row);
            product = dAttention.row(row).cwiseProduct(attention.row(row));
            dScores.row(row) = (product - attention.row(row) * product.sum()) * scale;
            product = product.cwiseMax(0);
        });

        // S = q kᵀ, so dq = dS k and dk = dSᵀ q
        multiply(dScores, m_trace.keys(head), dq);
        multiplyTransposedBy(dScores, m_trace.queries(head), dk);
    }

    const Model& m_model;
    const Trace& m_trace;
    const KeptActivations& m_kept;
    Hooks& m_hooks;
    int m_tokens;
    MatrixStack m_dBranch;      ///< [T, D]
    MatrixStack m_dNormed;      ///< [T, D]
    MatrixStack m_dJoinedHeads; ///< [T, D]
    MatrixStack m_dQkv;         ///< [T, 3D]
    MatrixStack m_dWidened;     ///< [T, F], or [T, 2F] in a gated MLP
    MatrixStack m_dAttention;   ///< [T, T] for each head in progress
    MatrixStack m_weighted;     ///< [T, T] for each head in progress
};

} // namespace

Gradients backward(const Model& model, const Trace& trace, int classIndex, const Progress& progress)
{
    const int layers = trace.layers();
    const int tokens = trace.geometry().tokenCount();

    // y = LN(z_L^0), and the head                                                                            (4)
    Matrix dz = model.readout.gradient(trace.hidden(layers), classIndex); // [T, D]

    requireMemory(backwardBytes(model.shape, tokens), "The gradient at this input size", "Choose a smaller one.");
    ExperimentHooks experiments(trace.experiments());
    KeptActivations recomputed(model.shape, tokens, trace.kept() ? 0 : 1);
    BlockGradient block(model, trace, trace.kept() ? *trace.kept() : recomputed, experiments);

    Gradients gradients{std::vector<Matrix>(layers), Matrix(tokens, model.shape.width)};
    model.blocks.back().attentionNorm.apply(trace.hidden(layers - 1), gradients.lastNorm);
    progress.report(0, layers);
    for (int layer = layers - 1; layer >= 0; --layer) {
        if (!trace.kept())
            encode(model, trace.hidden(layer), layer, layer + 1, {&experiments, &recomputed});
        experiments.blockOutputGradient(layer, dz);
        block.throughMlp(layer, dz);
        gradients.weightedAttention[layer] = block.throughAttention(layer, dz);
        experiments.blockInputGradient(layer, dz);
        if (layer == layers - 1)
            gradients.lastNormGradient = block.dNormed();
        progress.report(layers - layer, layers);
    }
    return gradients;
}

} // namespace vitrine
