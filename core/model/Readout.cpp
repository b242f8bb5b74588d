#include "core/model/Readout.h"

#include "core/base/Error.h"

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

/// dy, back through `normalized` at x.
Matrix normGradient(const std::optional<LayerNorm>& norm, const ConstMatrixRef& x, const Matrix& dy,
                    std::optional<LayerNorm>* dNorm)
{
    if (!norm)
        return dy;
    Matrix dx = Matrix::Zero(x.rows(), x.cols());
    norm->addGradient(x, dy, dx, dNorm && *dNorm ? &**dNorm : nullptr);
    return dx;
}

/// dy [D] or [2D], back through `pool` -> [T, D]
Matrix poolGradient(const Readout& readout, const Matrix& tokens, const Vector& dy)
{
    const Eigen::Index width = tokens.cols();
    const Eigen::Index count = tokens.rows() - readout.firstPooledToken;
    Matrix dTokens = Matrix::Zero(tokens.rows(), width);
    const auto shareEvenly = [&](const Vector& dMean) { dTokens.bottomRows(count).rowwise() += dMean / float(count); };
    const auto giveToLargest = [&](const Vector& dLargest) {
        // Equal tokens, such as masked patches without positions, share it evenly.
        for (Eigen::Index column = 0; column < width; ++column) {
            const auto values = tokens.col(column).tail(count).array();
            const Eigen::VectorXf winners = (values == values.maxCoeff()).cast<float>();
            dTokens.col(column).tail(count) += winners * (dLargest[column] / winners.sum());
        }
    };
    switch (readout.pooling) {
    case Pooling::ClassToken: dTokens.row(0) = dy; break;
    case Pooling::ClassAndDistillation:
        dTokens.row(0) = dy.head(width);
        dTokens.row(1) = dy.tail(width);
        break;
    case Pooling::ClassAndMean:
        dTokens.row(0) = dy.head(width);
        shareEvenly(dy.tail(width));
        break;
    case Pooling::Mean: shareEvenly(dy); break;
    case Pooling::Max: giveToLargest(dy); break;
    case Pooling::MeanAndMax:
        shareEvenly(dy / 2);
        giveToLargest(dy / 2);
        break;
    }
    return dTokens;
}

/// features [n, F] -> [n, N]
Matrix hiddenUnits(const Linear& hidden, const ConstMatrixRef& features)
{
    return hidden.apply(features).array().tanh();
}

} // namespace

int Readout::featureCount(int width) const
{
    return pooling == Pooling::ClassAndDistillation || pooling == Pooling::ClassAndMean ? 2 * width : width;
}

Vector Readout::features(const ConstMatrixRef& tokens) const
{
    // y = LN(z_L^0)                                                                                          (4)
    // Families differ in which tokens they read, and in whether the norm comes before or after.
    return normalized(pooledNorm, pool(*this, normalized(tokenNorm, tokens)));
}

Matrix Readout::classify(const ConstMatrixRef& features) const
{
    if (!head)
        return Matrix(features.rows(), 0);
    return hidden ? head->apply(hiddenUnits(*hidden, features)) : head->apply(features);
}

Matrix Readout::probe(const ConstMatrixRef& tokens) const
{
    // The mean and the maximum of equal tokens are that token.
    return classify(normalized(pooledNorm, normalized(tokenNorm, tokens).replicate(1, featureCount(1))));
}

Matrix Readout::gradient(const ConstMatrixRef& tokens, int classIndex) const
{
    if (!head)
        throw Error(Error::Code::Usage, "", "This model has no classes to explain.", "Choose a model with classes.");
    if (classIndex < 0 || classIndex >= head->outputs())
        throw Error(Error::Code::Usage, "", "There is no class with index " + std::to_string(classIndex) + '.',
                    "Choose an index from 0 to " + std::to_string(head->outputs() - 1) + '.');

    Matrix dLogits = Matrix::Zero(1, head->outputs());
    dLogits(0, classIndex) = 1;
    Matrix dFeatures(1, head->inputs());
    head->applyTransposed(dLogits, dFeatures);

    if (hidden) {
        // tanh' = 1 - tanh²
        const Matrix units = hiddenUnits(*hidden, features(tokens));           // [1, N]
        const Matrix dSums = dFeatures.array() * (1 - units.array().square()); // [1, N]
        dFeatures.resize(1, hidden->inputs());
        hidden->applyTransposed(dSums, dFeatures);
    }
    return tokenGradient(tokens, dFeatures);
}

Matrix Readout::tokenGradient(const ConstMatrixRef& tokens, const Vector& dFeatures, Readout* dNorms) const
{
    const Matrix normed = normalized(tokenNorm, tokens); // [T, D]
    const Matrix pooled = pool(*this, normed);           // [1, F]
    const Vector dPooled = normGradient(pooledNorm, pooled, dFeatures, dNorms ? &dNorms->pooledNorm : nullptr);
    return normGradient(tokenNorm, tokens, poolGradient(*this, normed, dPooled), dNorms ? &dNorms->tokenNorm : nullptr);
}

} // namespace vitrine
