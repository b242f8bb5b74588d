#pragma once

#include "core/kernels/Buffer.h"
#include "core/kernels/Operations.h"
#include "core/model/Hooks.h"
#include "core/model/Windows.h"

namespace vitrine {

/// Keeps what the backward pass needs of a block, beyond what every Trace holds, for the last `layers` blocks run.
class KeptActivations : public Hooks {
public:
    KeptActivations(const ModelShape& shape, int tokens, int layers, const Windows& windows = {})
        : m_values(layers, windows.rows(tokens), shape.attentionWidth()), m_tokens(layers, tokens, shape.width),
          m_widened(layers, tokens, shape.widenedSize())
    {
    }

    static std::size_t bytesFor(const ModelShape& shape, int tokens, int layers)
    {
        return MatrixStack::bytesFor(layers, tokens, shape.attentionWidth()) +
               MatrixStack::bytesFor(layers, tokens, shape.width) +
               MatrixStack::bytesFor(layers, tokens, shape.widenedSize());
    }

    /// [T, D] v, for all heads
    ConstMatrixRef values(int layer) const { return m_values[slot(layer)]; }
    /// [T, D] z'_l
    ConstMatrixRef tokensAfterAttention(int layer) const { return m_tokens[slot(layer)]; }
    /// [T, F] before the activation; [T, 2F] in a gated MLP
    ConstMatrixRef widened(int layer) const { return m_widened[slot(layer)]; }

    void qkv(int layer, MatrixRef qkv) override { copyRows(qkv.rightCols(qkv.cols() / 3), m_values[slot(layer)]); }
    void afterAttention(int layer, MatrixRef tokens) override { copyRows(tokens, m_tokens[slot(layer)]); }
    void mlpWidened(int layer, MatrixRef widened) override { copyRows(widened, m_widened[slot(layer)]); }

private:
    int slot(int layer) const { return layer % m_values.count(); }

    MatrixStack m_values;
    MatrixStack m_tokens;
    MatrixStack m_widened;
};

} // namespace vitrine
