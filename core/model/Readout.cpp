#include "core/model/Readout.h"

#include "core/base/Error.h"

namespace vitrine {
namespace {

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
    case Pooling::Attention: return readout.attentionPool->apply(pooled).output;
    case Pooling::MeanAndMax: break;
    }
    return (mean() + largest()) / 2;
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
    case Pooling::Attention:
        dTokens.bottomRows(count) =
            readout.attentionPool->gradient(readout.attentionPool->apply(tokens.bottomRows(count)), dy).tokens;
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

Matrix WordSpace::project(const ConstMatrixRef& features) const
{
    return projection ? projection->apply(features) : Matrix(features);
}

Matrix WordSpace::embed(const ConstMatrixRef& features) const
{
    Matrix embeddings = project(features);
    for (auto row : embeddings.rowwise())
        row.normalize();
    return embeddings;
}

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
    if (headIsWords)
        return head->apply(wordSpace->embed(features));
    return hidden ? head->apply(hiddenUnits(*hidden, features)) : head->apply(features);
}

Matrix Readout::featuresOfEach(const ConstMatrixRef& tokens) const
{
    // The mean and the maximum of equal tokens are that token.
    const Matrix normed = normalized(tokenNorm, tokens);
    return normalized(pooledNorm, attentionPool ? attentionPool->applyToEach(normed)
                                                : Matrix(normed.replicate(1, featureCount(1))));
}

Matrix Readout::probe(const ConstMatrixRef& tokens) const
{
    return classify(featuresOfEach(tokens));
}

Matrix Readout::gradient(const ConstMatrixRef& tokens, int classIndex) const
{
    return tokenGradient(tokens, featureGradient(features(tokens), classIndex));
}

Vector Readout::featureGradient(const Vector& features, int classIndex) const
{
    if (!head)
        throw Error(Error::Code::Usage, "", "This model has no classes to explain.", "Choose a model with classes.");
    if (classIndex < 0 || classIndex >= head->outputs())
        throw Error(Error::Code::Usage, "", "There is no class with index " + std::to_string(classIndex) + '.',
                    "Choose an index from 0 to " + std::to_string(head->outputs() - 1) + '.');

    return featureGradient(features, Vector(Vector::Unit(head->outputs(), classIndex)));
}

Vector Readout::featureGradient(const Vector& features, const Vector& dLogits) const
{
    Vector dInput = head->applyTransposed(dLogits);
    if (headIsWords) {
        // u = e / |e|, so de = (du - u (u · du)) / |e|
        const Vector embedding = wordSpace->project(features); // [E]
        const Vector unit = embedding.normalized();
        const Vector dEmbedding = (dInput - unit * unit.dot(dInput)) / embedding.norm();
        return wordSpace->projection ? Vector(wordSpace->projection->applyTransposed(dEmbedding)) : dEmbedding;
    }
    if (!hidden)
        return dInput;
    // tanh' = 1 - tanh²
    const Vector units = hiddenUnits(*hidden, features); // [N]
    return hidden->applyTransposed(Vector(dInput.array() * (1 - units.array().square())));
}

Matrix Readout::tokenGradient(const ConstMatrixRef& tokens, const Vector& dFeatures, Readout* dNorms) const
{
    const Matrix normed = normalized(tokenNorm, tokens); // [T, D]
    const Matrix pooled = pool(*this, normed);           // [1, F]
    const Vector dPooled = normGradient(pooledNorm, pooled, dFeatures, dNorms ? &dNorms->pooledNorm : nullptr);
    return normGradient(tokenNorm, tokens, poolGradient(*this, normed, dPooled), dNorms ? &dNorms->tokenNorm : nullptr);
}

Matrix Readout::poolingAttention(const ConstMatrixRef& tokens) const
{
    if (!attentionPool)
        return {};
    const Matrix pooled = normalized(tokenNorm, tokens.bottomRows(tokens.rows() - firstPooledToken));
    Matrix attention = Matrix::Zero(attentionPool->heads, tokens.rows());
    attention.rightCols(pooled.rows()) = attentionPool->apply(pooled).attention;
    return attention;
}

Vector Readout::weightedPooling(const ConstMatrixRef& tokens, int classIndex) const
{
    if (!attentionPool)
        return {};
    const AttentionPool::Steps steps =
        attentionPool->apply(normalized(tokenNorm, tokens.bottomRows(tokens.rows() - firstPooledToken)));
    const Vector dFeatures = featureGradient(normalized(pooledNorm, steps.output), classIndex);
    const Matrix dAttention = attentionPool->gradient(steps, normGradient(pooledNorm, steps.output, dFeatures, nullptr))
                                  .attention; // [heads, T]
    Vector weighted = Vector::Zero(tokens.rows());
    weighted.tail(dAttention.cols()) = dAttention.cwiseProduct(steps.attention).cwiseMax(0).colwise().mean();
    return weighted;
}

} // namespace vitrine
