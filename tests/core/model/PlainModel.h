#pragma once

#include "core/model/Model.h"
#include "tests/core/kernels/PlainKernels.h"

#include <stdexcept>

namespace vitrine::plain {

/// An amount added to one entry of one intermediate value.
struct Nudge {
    enum class At { Nothing, Attention, LastNorm } at = At::Nothing;
    HeadId head;
    int row = 0;
    int column = 0;
    double amount = 0;
};

inline Doubles through(const Linear& layer, const Doubles& x)
{
    return linear(x, layer.weight(), layer.bias());
}

inline Doubles through(const std::optional<LayerNorm>& norm, const Doubles& x)
{
    return norm ? layerNorm(x, norm->gain, norm->bias, norm->epsilon) : x;
}

inline Doubles scaled(const Doubles& x, const Vector& scale)
{
    return scale.size() == 0 ? x : x * scale.cast<double>().asDiagonal();
}

inline Doubles readOut(const Readout& readout, const Doubles& tokens)
{
    const Doubles z = through(readout.tokenNorm, tokens);
    const Doubles pooled = z.bottomRows(z.rows() - readout.firstPooledToken);
    const Doubles mean = pooled.colwise().mean(), largest = pooled.colwise().maxCoeff();
    Doubles y(1, 2 * z.cols());
    switch (readout.pooling) {
    case Pooling::ClassToken: y = z.row(0); break;
    case Pooling::ClassAndDistillation: y << z.row(0), z.row(1); break;
    case Pooling::ClassAndMean: y << z.row(0), mean; break;
    case Pooling::Mean: y = mean; break;
    case Pooling::Max: y = largest; break;
    case Pooling::MeanAndMax: y = (mean + largest) / 2; break;
    case Pooling::Attention: throw std::logic_error("Pooling by attention is checked against its libraries.");
    }
    y = through(readout.pooledNorm, y);
    if (readout.hidden)
        y = through(*readout.hidden, y).array().tanh();
    return through(readout.head.value(), y);
}

/// The blocks and the read-out in double precision: z_0 [T, D] -> logits [1, C].
inline Doubles logits(const Model& model, Doubles z, const Nudge& nudge = {})
{
    const int width = model.shape.width, d = model.shape.headWidth(), mlpSize = model.shape.mlpSize;
    for (int layer = 0; layer < model.shape.layers; ++layer) {
        const Block& block = model.blocks[layer];
        Doubles normed = through(block.attentionNorm, z);
        if (nudge.at == Nudge::At::LastNorm && layer == model.shape.layers - 1)
            normed(nudge.row, nudge.column) += nudge.amount;

        const Doubles qkv = through(block.qkv, normed);
        Doubles joined(z.rows(), width);
        for (int head = 0; head < model.shape.heads; ++head) {
            Doubles weights = attention(qkv.middleCols(head * d, d), qkv.middleCols(width + head * d, d));
            if (nudge.at == Nudge::At::Attention && nudge.head == HeadId{layer, head})
                weights(nudge.row, nudge.column) += nudge.amount;
            joined.middleCols(head * d, d) = product(weights, qkv.middleCols(2 * width + head * d, d));
        }
        z += scaled(through(block.projection, joined), block.attentionScale);

        const Doubles widened = through(block.widen, through(block.mlpNorm, z));
        Doubles hidden = activated(model.activation, widened.leftCols(mlpSize));
        if (model.shape.gatedMlp)
            hidden.array() *= widened.rightCols(mlpSize).array();
        z += scaled(through(block.narrow, hidden), block.mlpScale);
    }
    return readOut(model.readout, z);
}

} // namespace vitrine::plain
