// The loss of a few photos, and its gradient with respect to every weight: Forward.cpp, and then the same steps in
// reverse, under the same equation numbers. B photos of T tokens lie one below the other. dx is the loss's gradient
// with respect to x.

#include "core/training/Loss.h"

#include "core/training/BatchValues.h"
#include "core/training/Parameters.h"

#include <cmath>

namespace vitrine {
namespace {

/// A forward pass of several photos.
struct EncodedBatch {
    EncodedBatch(const Model& model, std::span<const ModelInput> photos, const HookList& hooks)
        : sequences{.count = int(photos.size()), .firstTokenOnly = model.readout.readsFirstTokenOnly()},
          tokens(photos.front().geometry.tokenCount()),
          pooledTokens(sequences.firstTokenOnly ? model.shape.prefix.count() : tokens),
          z(sequences.count * tokens, model.shape.width),
          features(sequences.count, model.readout.featureCount(model.shape.width))
    {
        parallelFor(sequences.count, [&](int i) { z.middleRows(i * tokens, tokens) = embed(model, photos[i]); });
        z = encode(model, z, sequences, 0, model.shape.layers, hooks);
        parallelFor(sequences.count, [&](int i) { features.row(i) = model.readout.features(pooled(z, i)); });
    }

    /// The rows of one photo that the read-out needs.
    template <typename Tokens>
    Eigen::Ref<Tokens> pooled(Tokens& all, int photo) const
    {
        return all.middleRows(photo * tokens, pooledTokens);
    }

    Sequences sequences;
    int tokens; ///< T
    int pooledTokens;
    Matrix z;        ///< z_L [B · T, D]
    Matrix features; ///< y [B, D]
};

/// loss = -log softmax(logits)[label], so dLogits = softmax(logits) - onehot(label). It replaces the logits [C].
double throughCrossEntropy(Eigen::Ref<Vector> logits, int label)
{
    const Eigen::RowVectorXd below = logits.cast<double>().array() - double(logits.maxCoeff());
    const double logTotal = std::log(below.array().exp().sum());
    Eigen::RowVectorXd dLogits = (below.array() - logTotal).exp();
    dLogits[label] -= 1;
    const double loss = logits.allFinite() ? logTotal - below[label] : NAN;
    logits = dLogits.cast<float>();
    return loss;
}

/// z_0 = [x_class; x_p^1 E; x_p^2 E; ...; x_p^N E] + E_pos                                                   (1)
void throughEmbedding(const Embedding& embedding, std::span<const ModelInput> photos, const Matrix& dz,
                      Embedding& dEmbedding)
{
    const Eigen::Index prefix = embedding.prefixTokens.rows();
    const Eigen::Index n = embedding.patchPositions.rows();
    const int positioned = positionedTokens(embedding);
    Matrix patches(std::ssize(photos) * n, embedding.projection.inputs()); // [B · N, P² · 3]
    Matrix dEmbedded(patches.rows(), dz.cols());                           // [B · N, D]
    for (int i = 0; i < std::ssize(photos); ++i) {
        const auto dTokens = dz.middleRows(i * (prefix + n), prefix + n); // [T, D]
        dEmbedding.prefixTokens += dTokens.topRows(prefix);
        dEmbedding.prefixPositions.topRows(positioned) += dTokens.topRows(positioned);
        dEmbedding.patchPositions += dTokens.bottomRows(n);
        patches.middleRows(i * n, n) = embedding.flattenPatches(photos[i]);
        dEmbedded.middleRows(i * n, n) = dTokens.bottomRows(n);
    }
    dEmbedding.projection.addOuterProducts(patches, dEmbedded);
}

} // namespace

Matrix batchLogits(const Model& model, std::span<const ModelInput> photos)
{
    return model.readout.classify(EncodedBatch(model, photos, {}).features);
}

double addLossGradient(const Model& model, std::span<const ModelInput> photos, std::span<const int> labels, float share,
                       BatchValues& values, Model& gradient)
{
    const EncodedBatch batch(model, photos, {&values});
    const int count = batch.sequences.count;

    Matrix dLogits = model.readout.classify(batch.features); // [B, C]
    double loss = 0;
    for (int i = 0; i < count; ++i)
        loss += throughCrossEntropy(dLogits.row(i), labels[i]);
    dLogits *= share;

    // logits = y Wᵀ + b
    // NOLINTBEGIN(bugprone-unchecked-optional-access): a model in training has a head.
    gradient.readout.head->addOuterProducts(batch.features, dLogits);
    const Matrix dFeatures = model.readout.head->applyTransposed(dLogits); // [B, D]
    // NOLINTEND(bugprone-unchecked-optional-access)

    // y = LN(z_L^0)                                                                                          (4)
    Matrix dz = Matrix::Zero(batch.z.rows(), batch.z.cols()); // [B · T, D]
    for (int i = 0; i < count; ++i)
        batch.pooled(dz, i) =
            model.readout.tokenGradient(batch.pooled(batch.z, i), dFeatures.row(i), &gradient.readout);

    // Equations 3 and 2, from the last block to the first
    Hooks none;
    BlockGradient block(model, values, int(dz.rows()), batch.sequences, none);
    for (int layer = model.shape.layers - 1; layer >= 0; --layer)
        block.through(layer, dz, &gradient.blocks[layer], nullptr);

    throughEmbedding(model.embedding, photos, dz, gradient.embedding);
    return loss * share;
}

} // namespace vitrine
