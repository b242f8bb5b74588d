#include "core/analysis/HeldReadout.h"

#include "core/base/Error.h"

#include <cmath>

namespace vitrine {
namespace {

const Linear& linearHeadOf(const Readout& readout)
{
    if (!readout.head || !HeldReadout::isLinear(readout))
        throw Error(Error::Code::Usage, "", "This model's logits are not a sum of votes.",
                    "Choose a model with a linear classification head.");
    return *readout.head;
}

/// [K, T]: each token's share of each part of the pooled features.
Matrix poolingShares(const Readout& readout, Eigen::Index tokens)
{
    Matrix shares = Matrix::Zero(readout.featureCount(1), tokens);
    if (readout.pooling != Pooling::Mean)
        shares(0, 0) = 1;
    if (readout.pooling == Pooling::ClassAndDistillation)
        shares(1, 1) = 1;
    if (const Eigen::Index pooled = tokens - readout.firstPooledToken;
        readout.pooling == Pooling::Mean || readout.pooling == Pooling::ClassAndMean)
        shares.bottomRightCorner(1, pooled).setConstant(1 / float(pooled));
    return shares;
}

/// s = √(variance + ε); or 1 without a norm.
float divisorOf(const std::optional<LayerNorm>& norm, const Vector& row)
{
    return norm ? std::sqrt((row.array() - row.mean()).square().mean() + norm->epsilon) : 1;
}

/// (x - mean) * gain for each row: what is left of a LayerNorm without its divisor and its bias.
Matrix centredAndScaled(const std::optional<LayerNorm>& norm, const Matrix& rows)
{
    if (!norm)
        return rows;
    return (rows.colwise() - rows.rowwise().mean()).array().rowwise() * norm->gain.array();
}

/// This applies the transpose of the held norm.
Matrix scaledAndCentred(const std::optional<LayerNorm>& norm, const Matrix& rows)
{
    if (!norm)
        return rows;
    const Matrix scaled = rows.array().rowwise() * norm->gain.array();
    return scaled.colwise() - scaled.rowwise().mean();
}

/// [K, D] -> [1, K D]
Matrix inOneRow(const Matrix& parts)
{
    return parts.reshaped<Eigen::RowMajor>(1, parts.size());
}

} // namespace

bool HeldReadout::isLinear(const Readout& readout)
{
    const Pooling pooling = readout.pooling;
    return readout.head && !readout.hidden &&
           (pooling == Pooling::ClassToken || pooling == Pooling::ClassAndDistillation ||
            pooling == Pooling::ClassAndMean || pooling == Pooling::Mean);
}

HeldReadout::HeldReadout(const Readout& readout, const ConstMatrixRef& tokens)
    : m_readout(readout), m_head(linearHeadOf(readout)), m_weights(poolingShares(readout, tokens.rows()))
{
    for (Eigen::Index token = 0; token < tokens.rows(); ++token)
        m_weights.col(token) /= divisorOf(readout.tokenNorm, tokens.row(token));

    // The shares of a part sum to 1, so it holds the first norm's bias once.
    Matrix bias = Matrix::Zero(1, m_weights.rows() * tokens.cols()); // [1, K D]
    if (readout.tokenNorm)
        bias = readout.tokenNorm->bias.replicate(1, m_weights.rows());
    if (readout.pooledNorm) {
        const Matrix pooled = inOneRow(centredAndScaled(readout.tokenNorm, m_weights * tokens)) + bias;
        m_pooledDivisor = divisorOf(readout.pooledNorm, pooled);
        bias = centredAndScaled(readout.pooledNorm, bias) / m_pooledDivisor + readout.pooledNorm->bias;
    }
    if (const auto& space = readout.wordSpace; space && readout.headIsWords) {
        m_projection = space->projection ? &*space->projection : nullptr;
        m_embeddingLength = space->project(readout.features(tokens)).norm();
    }
    m_biases = classify(bias);
}

Vector HeldReadout::classify(const Matrix& features) const
{
    return m_head.apply((m_projection ? m_projection->apply(features) : features) / m_embeddingLength);
}

Vector HeldReadout::logits(const Matrix& parts) const
{
    const Matrix pooled = inOneRow(centredAndScaled(m_readout.tokenNorm, parts)); // [1, K D]
    return classify(centredAndScaled(m_readout.pooledNorm, pooled) / m_pooledDivisor) -
           classify(Matrix::Zero(1, pooled.cols()));
}

Matrix HeldReadout::directions(const Vector& classes) const
{
    Matrix features = m_head.applyTransposed(classes) / m_embeddingLength;
    if (m_projection)
        features = m_projection->applyTransposed(features); // [1, K D]
    const Matrix pooled = scaledAndCentred(m_readout.pooledNorm, features) / m_pooledDivisor;
    const Eigen::Index parts = m_weights.rows();
    return scaledAndCentred(m_readout.tokenNorm, pooled.reshaped<Eigen::RowMajor>(parts, pooled.size() / parts));
}

} // namespace vitrine
