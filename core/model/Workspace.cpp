#include "core/model/Workspace.h"

#include "core/base/Error.h"
#include "core/kernels/Operations.h"
#include "core/model/Cost.h"

#include <algorithm>

namespace vitrine {

Grid checkedGrid(const ModelShape& shape, const Sequences& sequences, int first, int rows)
{
    const Grid patches = sequences.grid.value_or(Grid());
    if (shape.hasStages() && (sequences.count != 1 || shape.gridAt(patches, first - 1).count() != rows))
        throw Error(Error::Code::Usage, "",
                    "A model with stages needs the grid that these " + std::to_string(rows) + " tokens came from.",
                    "Give encode() one photo's tokens, and the grid of its embedding as Sequences::grid.");
    return patches;
}

void Workspace::beginBlock(int layer, int rows, bool isLast, const HookList& hooks)
{
    m_windows = Windows(m_model.shape, m_sequences.grid.value_or(Grid()), layer);
    const int attending = m_windows.rows(rows);
    m_tokens = m_windows.size(rows / m_sequences.count);
    m_count = attending / m_tokens;
    m_queries = isLast && m_sequences.firstTokenOnly && m_windows.isWhole() ? 1 : m_tokens;
    if (!m_windows.isWhole()) {
        m_positionBias = m_model.blocks[layer].positionBias;
        show(hooks, &Hooks::positionBias, layer, m_positionBias);
    }
    if (m_normed.count() > 0 && !m_model.blocks[layer].merging)
        return;
    m_shape = m_model.shape.at(layer);
    m_normed = MatrixStack(1, rows, m_shape.width);
    m_qkv = MatrixStack(1, attending, 3 * m_shape.attentionWidth());
    m_joinedHeads = MatrixStack(1, attending, m_shape.attentionWidth());
    m_widened = MatrixStack(1, rows, m_shape.widenedSize());
    m_attention = MatrixStack(concurrentHeads(m_shape, m_tokens), attending, m_tokens);
    m_softmaxTotals = MatrixStack(m_attention.count(), attending, 2);
}

MatrixRef Workspace::updated(Matrix& z) const
{
    // A stride of one whole sequence picks out the first token of each.
    const int step = m_tokens / m_queries;
    return Eigen::Map<Matrix, 0, Eigen::OuterStride<>>(z.data(), z.rows() / step, z.cols(), step * z.cols());
}

bool Workspace::takesQkvFrom(const HookList& hooks, int layer) const
{
    return std::ranges::any_of(hooks, [&](Hooks* hook) { return hook->fillsQkv(layer, qkv()); });
}

MatrixRef Workspace::attention(HeadId head, int slot, const HookList& hooks) const
{
    for (Hooks* hook : hooks)
        if (const std::optional<MatrixRef> place = hook->placeForAttention(head))
            return queryRows(*place);
    return queryRows(m_attention[slot]);
}

void Workspace::attentionWeights(int head, const ConstMatrixRef& q, const ConstMatrixRef& k, MatrixRef weights,
                                 MatrixRef totals) const
{
    if (!m_windows.isWhole()) {
        const Matrix bias = m_windows.bias(m_positionBias, head);
        return parallelFor(m_count, [&](int i) {
            const Matrix masked = m_windows.wraps(i) ? m_windows.masked(bias, i) : Matrix();
            biasedAttentionWeights(q.middleRows(i * m_tokens, m_tokens), k.middleRows(i * m_tokens, m_tokens),
                                   masked.size() > 0 ? masked : bias, weights.middleRows(i * m_tokens, m_tokens));
        });
    }
    parallelFor(m_count, [&](int i) {
        vitrine::attentionWeights(q.middleRows(i * m_tokens, m_queries), k.middleRows(i * m_tokens, m_tokens),
                                  weights.middleRows(i * m_queries, m_queries),
                                  totals.middleRows(i * m_queries, m_queries), m_sequences.causal);
    });
}

void Workspace::multiply(const ConstMatrixRef& attention, const ConstMatrixRef& v, MatrixRef output) const
{
    parallelFor(m_count, [&](int i) {
        vitrine::multiply(attention.middleRows(i * m_queries, m_queries), v.middleRows(i * m_tokens, m_tokens),
                          output.middleRows(i * m_queries, m_queries));
    });
}

} // namespace vitrine
