#pragma once

#include "core/kernels/Buffer.h"
#include "core/model/Forward.h"

namespace vitrine {

/// Holds every intermediate value of a block. It is allocated once, and used by all layers.
///
/// It also keeps batches and the last block's shortcut out of the forward pass. A batch is several sequences, one below
/// the other, which only attention has to tell apart. Where only first tokens are wanted, the last block's queries are
/// those tokens, and every value after the queries has one row for each sequence.
class Workspace {
public:
    Workspace(const ModelShape& shape, int rows, const Sequences& sequences);

    void beginBlock(bool isLast) { m_queries = isLast && m_sequences.firstTokenOnly ? 1 : m_tokens; }
    /// Returns the rows of z [T, D] that this block updates.
    MatrixRef updated(Matrix& z) const;

    MatrixRef attentionInput() const { return m_normed[0]; }              ///< [T, D]
    MatrixRef qkv() const { return m_qkv[0]; }                            ///< [T, 3D]
    MatrixRef joinedHeads() const { return queryRows(m_joinedHeads[0]); } ///< [T, D]
    MatrixRef mlpInput() const { return queryRows(m_normed[0]); }         ///< [T, D]
    MatrixRef widened() const { return queryRows(m_widened[0]); }         ///< [T, F], or [T, 2F] in a gated MLP

    /// Each head in progress has a slot.
    int slotCount() const { return m_attention.count(); }
    /// Returns the [T, T] place that a hook offers for this head's attention, or else the slot's own.
    MatrixRef attention(HeadId head, int slot, const HookList& hooks) const;
    MatrixRef softmaxTotals(int slot) const { return queryRows(m_softmaxTotals[slot]); } ///< [T, 2]

    // These two are the kernels of the same names, for each sequence by itself.
    void attentionWeights(const ConstMatrixRef& q, const ConstMatrixRef& k, MatrixRef weights, MatrixRef totals) const;
    void multiply(const ConstMatrixRef& attention, const ConstMatrixRef& v, MatrixRef output) const;

private:
    MatrixRef queryRows(MatrixRef values) const { return values.topRows(m_sequences.count * m_queries); }

    Sequences m_sequences;
    int m_tokens;  ///< T, in one sequence
    int m_queries; ///< T or 1, in one sequence
    MatrixStack m_normed;
    MatrixStack m_qkv;
    MatrixStack m_joinedHeads;
    MatrixStack m_widened;
    MatrixStack m_attention;
    MatrixStack m_softmaxTotals;
};

/// Carries out equation 3, in Forward.cpp. finishBlock shares it.
void addMlp(const Model& model, int layer, MatrixRef z, const Workspace& work, const HookList& hooks);

} // namespace vitrine
