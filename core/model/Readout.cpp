#include "core/model/Readout.h"

namespace vitrine {
namespace {

Matrix normalized(const std::optional<LayerNorm>& norm, Matrix x)
{
    if (norm)
        norm->apply(x, x);
    return x;
}

Vector joined(const Vector& left, const Vector& right)
{
    Vector both(left.size() + right.size());
    both << left, right;
    return both;
}

/// tokens [T, D] -> [D] or [2D]
Vector pool(const Readout& readout, const Matrix& tokens)
{
    const auto pooled = tokens.bottomRows(tokens.rows() - readout.firstPooledToken);
    const auto mean = [&]() -> Vector { return pooled.colwise().mean(); };
    const auto largest = [&]() -> Vector { return pooled.colwise().maxCoeff(); };
    switch (readout.pooling) {
    case Pooling::ClassToken: return tokens.row(0);
    case Pooling::ClassAndDistillation: return joined(tokens.row(0), tokens.row(1));
    case Pooling::ClassAndMean: return joined(tokens.row(0), mean());
    case Pooling::Mean: return mean();
    case Pooling::Max: return largest();
    case Pooling::MeanAndMax: break;
    }
    return (mean() + largest()) / 2;
}

} // namespace

Vector Readout::features(const ConstMatrixRef& tokens) const
{
    // y = LN(z_L^0)                                                                                          (4)
    // Families differ in which tokens they read, and in whether the norm comes before or after.
    return normalized(pooledNorm, pool(*this, normalized(tokenNorm, tokens)));
}

Matrix Readout::classify(const ConstMatrixRef& features) const
{
    return head ? head->apply(features) : Matrix(features.rows(), 0);
}

Matrix Readout::probe(const ConstMatrixRef& tokens) const
{
    // The mean and the maximum of equal tokens are that token.
    const bool readsTwo = pooling == Pooling::ClassAndDistillation || pooling == Pooling::ClassAndMean;
    return classify(normalized(pooledNorm, normalized(tokenNorm, tokens).replicate(1, readsTwo ? 2 : 1)));
}

} // namespace vitrine
