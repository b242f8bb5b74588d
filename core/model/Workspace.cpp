#include "core/model/Workspace.h"

#include "core/kernels/Operations.h"
#include "core/model/Cost.h"

namespace vitrine {

Workspace::Workspace(const ModelShape& shape, int rows, const Sequences& sequences)
    : m_sequences(sequences), m_tokens(rows / sequences.count), m_queries(m_tokens), m_normed(1, rows, shape.width),
      m_qkv(1, rows, 3 * shape.attentionWidth()), m_joinedHeads(1, rows, shape.attentionWidth()),
      m_widened(1, rows, shape.widenedSize()), m_attention(concurrentHeads(shape, m_tokens), rows, m_tokens),
      m_softmaxTotals(m_attention.count(), rows, 2)
{
}

MatrixRef Workspace::updated(Matrix& z) const
{
    // A stride of one whole sequence picks out the first token of each.
    const Eigen::OuterStride<> stride(z.cols() * (m_tokens / m_queries));
    return Eigen::Map<Matrix, 0, Eigen::OuterStride<>>(z.data(), m_sequences.count * m_queries, z.cols(), stride);
}

MatrixRef Workspace::attention(HeadId head, int slot, const HookList& hooks) const
{
    for (Hooks* hook : hooks)
        if (const std::optional<MatrixRef> place = hook->placeForAttention(head))
            return queryRows(*place);
    return queryRows(m_attention[slot]);
}

void Workspace::attentionWeights(const ConstMatrixRef& q, const ConstMatrixRef& k, MatrixRef weights,
                                 MatrixRef totals) const
{
    parallelFor(m_sequences.count, [&](int i) {
        vitrine::attentionWeights(q.middleRows(i * m_tokens, m_queries), k.middleRows(i * m_tokens, m_tokens),
                                  weights.middleRows(i * m_queries, m_queries),
                                  totals.middleRows(i * m_queries, m_queries), m_sequences.causal);
    });
}

void Workspace::multiply(const ConstMatrixRef& attention, const ConstMatrixRef& v, MatrixRef output) const
{
    parallelFor(m_sequences.count, [&](int i) {
        vitrine::multiply(attention.middleRows(i * m_queries, m_queries), v.middleRows(i * m_tokens, m_tokens),
                          output.middleRows(i * m_queries, m_queries));
    });
}

} // namespace vitrine
