#pragma once

#include "core/kernels/Linear.h"
#include "core/model/AttentionPool.h"
#include "core/model/LayerNorm.h"

#include <optional>
#include <string>
#include <vector>

namespace vitrine {

/// Files of taught classes depend on these numbers: add new kinds at the end.
enum class Pooling {
    ClassToken,
    ClassAndDistillation, ///< [2D]. The two heads are one Linear that gives the mean of their logits.
    ClassAndMean,         ///< [2D]
    Mean,
    Max,
    MeanAndMax, ///< [D]: half of each
    Attention,  ///< Readout::attentionPool does the pooling.
};

/// Where CLIP and SigLIP compare an image with a text:  logit = scale · cos(image, text) + bias
struct WordSpace {
    std::optional<Linear> projection; ///< y [D] -> [E], in CLIP. SigLIP's y is there already.
    float scale = 1;                  ///< exp(logit_scale)
    float bias = 0;

    /// features [n, D] -> [n, E], before their length is divided out
    Matrix project(const ConstMatrixRef& features) const;
    /// features [n, D] -> [n, E], each of length 1
    Matrix embed(const ConstMatrixRef& features) const;
};

/// Equation 4 and the head: everything after the last block.
struct Readout {
    std::optional<LayerNorm> tokenNorm; ///< This norm comes before the pooling.
    Pooling pooling = Pooling::ClassToken;
    int firstPooledToken = 0;            ///< Mean and max start at this token.
    std::optional<LayerNorm> pooledNorm; ///< This norm comes after the pooling.
    std::optional<Linear> hidden;        ///< features -> N, then tanh; only in an MLP head
    std::optional<Linear> head;          ///< features, or N, -> C; none in a model without classes
    std::vector<std::string> labels;     ///< [C]
    std::optional<AttentionPool> attentionPool;
    std::optional<WordSpace> wordSpace; ///< In a checkpoint with a text encoder.
    /// The head reads wordSpace->embed(y) in place of y. Its rows are the words' embeddings times the scale.
    bool headIsWords = false;

    bool readsFirstTokenOnly() const { return pooling == Pooling::ClassToken; }
    /// The length of y, in a model of width D: D or 2D.
    int featureCount(int width) const;
    /// tokens [T, D] -> y, the vector that the head reads
    Vector features(const ConstMatrixRef& tokens) const;
    /// features [n, featureCount] -> logits [n, C]; [n, 0] without a head
    Matrix classify(const ConstMatrixRef& features) const;
    /// tokens [T, D] -> [T, featureCount]: y if every token of the input were this one.
    Matrix featuresOfEach(const ConstMatrixRef& tokens) const;
    /// tokens [T, D] -> [T, C]: the logits of those.
    Matrix probe(const ConstMatrixRef& tokens) const;
    /// [T, D]: the gradient of one logit with respect to the tokens. Throws Error::Code::Usage if there is no such
    /// class.
    Matrix gradient(const ConstMatrixRef& tokens, int classIndex) const;
    /// The two halves of that: from the logit to y, and from dy to the tokens [T, D]. The gradients of the two norms
    /// are added to `dNorms`, if given.
    Vector featureGradient(const Vector& features, int classIndex) const;
    Vector featureGradient(const Vector& features, const Vector& dLogits) const;
    Matrix tokenGradient(const ConstMatrixRef& tokens, const Vector& dFeatures, Readout* dNorms = nullptr) const;

    // Both are empty unless the pooling is by attention, and 0 for a token that is not pooled.
    /// tokens [T, D] -> [heads, T]: what the pooling query looks at.
    Matrix poolingAttention(const ConstMatrixRef& tokens) const;
    /// [T]: the mean over heads of max(0, G * A), for that attention A and its gradient G.
    Vector weightedPooling(const ConstMatrixRef& tokens, int classIndex) const;
};

} // namespace vitrine
