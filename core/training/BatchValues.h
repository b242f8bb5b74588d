#pragma once

#include "core/kernels/Operations.h"
#include "core/model/BlockGradient.h"

namespace vitrine {

/// Keeps what the backward pass needs of every block, while the forward pass runs on up to `photos` photos.
class BatchValues : public Hooks, public ForwardValues {
public:
    BatchValues(const ModelShape& shape, int tokens, int photos)
        : m_heads(shape.heads), m_headWidth(shape.headWidth()), m_input(shape.layers, photos * tokens, shape.width),
          m_qkv(shape.layers, photos * tokens, 3 * shape.attentionWidth()),
          m_attention(shape.layers * shape.heads, photos * tokens, tokens),
          m_joinedHeads(shape.layers, photos * tokens, shape.attentionWidth()),
          m_afterAttention(shape.layers, photos * tokens, shape.width),
          m_widened(shape.layers, photos * tokens, shape.widenedSize()), m_outputRows(shape.layers)
    {
    }

    static std::size_t bytesPerPhoto(const ModelShape& shape, int tokens)
    {
        const auto rows = [&](int count, int columns) {
            return MatrixStack::bytesFor(count * shape.layers, tokens, columns);
        };
        return rows(2, shape.width) + rows(4, shape.attentionWidth()) + rows(shape.heads, tokens) +
               rows(1, shape.widenedSize());
    }

    void blockInput(int layer, MatrixRef tokens) override
    {
        m_rows = tokens.rows();
        keep(tokens, m_input[layer]);
    }

    void qkv(int layer, MatrixRef qkv) override { keep(qkv, m_qkv[layer]); }
    std::optional<MatrixRef> placeForAttention(HeadId head) override { return attentionOf(head); }

    void headOutput(HeadId head, MatrixRef output) override
    {
        keep(output, m_joinedHeads[head.layer].middleCols(head.head * m_headWidth, m_headWidth));
    }

    void afterAttention(int layer, MatrixRef tokens) override
    {
        m_outputRows[layer] = tokens.rows();
        keep(tokens, m_afterAttention[layer]);
    }

    void mlpWidened(int layer, MatrixRef widened) override { keep(widened, m_widened[layer]); }

    ConstMatrixRef tokensBefore(int layer) const override { return m_input[layer].topRows(m_rows); }
    ConstMatrixRef queries(HeadId head) const override { return qkvOf(head.layer, head.head, 1); }
    ConstMatrixRef keys(HeadId head) const override { return qkvOf(head.layer, m_heads + head.head, 1); }
    ConstMatrixRef values(int layer) const override { return qkvOf(layer, 2 * m_heads, m_heads); }
    ConstMatrixRef joinedHeads(int layer) const override { return outputOf(m_joinedHeads, layer); }
    ConstMatrixRef tokensAfterAttention(int layer) const override { return outputOf(m_afterAttention, layer); }
    ConstMatrixRef widened(int layer) const override { return outputOf(m_widened, layer); }

    void withAttention(HeadId head, const std::function<void(const ConstMatrixRef&)>& visit) const override
    {
        visit(attentionOf(head).topRows(m_outputRows[head.layer]));
    }

private:
    static void keep(const ConstMatrixRef& values, MatrixRef place) { copyRows(values, place.topRows(values.rows())); }

    MatrixRef attentionOf(HeadId head) const { return m_attention[head.layer * m_heads + head.head]; }

    ConstMatrixRef qkvOf(int layer, int firstHead, int heads) const
    {
        return m_qkv[layer].block(0, firstHead * m_headWidth, m_rows, heads * m_headWidth);
    }

    ConstMatrixRef outputOf(const MatrixStack& kept, int layer) const
    {
        return kept[layer].topRows(m_outputRows[layer]);
    }

    int m_heads;
    int m_headWidth;
    MatrixStack m_input;
    MatrixStack m_qkv;
    MatrixStack m_attention;
    MatrixStack m_joinedHeads;
    MatrixStack m_afterAttention;
    MatrixStack m_widened;
    Eigen::Index m_rows = 0;
    std::vector<Eigen::Index> m_outputRows; ///< By layer. The last may compute only the class tokens.
};

} // namespace vitrine
