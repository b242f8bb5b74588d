#pragma once

#include "core/kernels/Buffer.h"
#include "core/model/Forward.h"
#include "core/model/Windows.h"

namespace vitrine {

/// Holds every intermediate value of a block. It is allocated once, and used by all layers of a stage.
///
/// It also keeps batches and the last block's shortcut out of the forward pass. A batch is several sequences, one below
/// the other, which only attention has to tell apart. Where only first tokens are wanted, the last block's queries are
/// those tokens, and every value after the queries has one row for each sequence. Swin's windows are a batch too.
class Workspace {
public:
    Workspace(const Model& model, const Sequences& sequences) : m_model(model), m_sequences(sequences) {}

    /// `rows` are those of z.
    void beginBlock(int layer, int rows, bool isLast, const HookList& hooks);
    /// The block's own.
    const ModelShape& shape() const { return m_shape; }
    /// Returns the rows of z [T, D] that this block updates.
    MatrixRef updated(Matrix& z) const;

    MatrixRef attentionInput() const { return m_normed[0]; }              ///< [T, D]
    MatrixRef qkv() const { return m_qkv[0]; }                            ///< [T, 3D]
    MatrixRef joinedHeads() const { return queryRows(m_joinedHeads[0]); } ///< [T, D]
    MatrixRef mlpInput() const { return updatedRows(m_normed[0]); }       ///< [T, D]
    MatrixRef widened() const { return updatedRows(m_widened[0]); }       ///< [T, F], or [T, 2F] in a gated MLP

    /// Returns whether one of the hooks has filled qkv().
    bool takesQkvFrom(const HookList& hooks, int layer) const;

    // These two do nothing unless attention keeps to windows.
    MatrixRef inWindows(MatrixRef values) { return m_windows.partition(values, m_rearranged); }
    MatrixRef outOfWindows(MatrixRef values) { return m_windows.reverse(values, m_rearranged); }

    /// Each head in progress has a slot.
    int slotCount() const { return m_attention.count(); }
    /// Returns the [T, T] place that a hook offers for this head's attention, or else the slot's own.
    MatrixRef attention(HeadId head, int slot, const HookList& hooks) const;
    MatrixRef softmaxTotals(int slot) const { return queryRows(m_softmaxTotals[slot]); } ///< [T, 2]

    // These two are the kernels of the same names, for each sequence by itself.
    void attentionWeights(int head, const ConstMatrixRef& q, const ConstMatrixRef& k, MatrixRef weights,
                          MatrixRef totals) const;
    void multiply(const ConstMatrixRef& attention, const ConstMatrixRef& v, MatrixRef output) const;

private:
    MatrixRef queryRows(MatrixRef values) const { return values.topRows(m_count * m_queries); }
    MatrixRef updatedRows(MatrixRef values) const { return m_windows.isWhole() ? queryRows(values) : values; }

    const Model& m_model;
    Sequences m_sequences;
    ModelShape m_shape;
    Windows m_windows;
    Matrix m_positionBias;
    int m_count = 0;   ///< The sequences or windows.
    int m_tokens = 0;  ///< T, in one of those
    int m_queries = 0; ///< T or 1, in one of those
    MatrixStack m_rearranged;
    MatrixStack m_normed;
    MatrixStack m_qkv;
    MatrixStack m_joinedHeads;
    MatrixStack m_widened;
    MatrixStack m_attention;
    MatrixStack m_softmaxTotals;
};

/// The patches' grid, for `rows` tokens that enter layer `first`. Throws Error::Code::Usage if a model with stages is
/// given anything but one photo's tokens with their grid.
Grid checkedGrid(const ModelShape& shape, const Sequences& sequences, int first, int rows);

/// Carries out equation 3, in Forward.cpp. finishBlock shares it.
void addMlp(const Model& model, int layer, MatrixRef z, const Workspace& work, const HookList& hooks);

} // namespace vitrine
