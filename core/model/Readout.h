#pragma once

#include "core/kernels/Linear.h"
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
};

/// Equation 4 and the head: everything after the last block.
struct Readout {
    std::optional<LayerNorm> tokenNorm; ///< Before pooling.
    Pooling pooling = Pooling::ClassToken;
    int firstPooledToken = 0;            ///< Mean and max start at this token.
    std::optional<LayerNorm> pooledNorm; ///< After pooling.
    std::optional<Linear> hidden;        ///< features -> N, then tanh; only in an MLP head
    std::optional<Linear> head;          ///< features, or N, -> C; none in a model without classes
    std::vector<std::string> labels;     ///< [C]

    /// The length of y, in a model of width D: D or 2D.
    int featureCount(int width) const;
    /// tokens [T, D] -> y, the vector that the head reads
    Vector features(const ConstMatrixRef& tokens) const;
    /// features [n, featureCount] -> logits [n, C]; [n, 0] without a head
    Matrix classify(const ConstMatrixRef& features) const;
    /// tokens [T, D] -> [T, C]: the logits if every token of the input were this one.
    Matrix probe(const ConstMatrixRef& tokens) const;
    /// [T, D]: the gradient of one logit with respect to the tokens. Throws Error::Code::Usage if there is no such
    /// class.
    Matrix gradient(const ConstMatrixRef& tokens, int classIndex) const;
    /// Its second half, from dy to the tokens [T, D]. The gradients of the norms are added to `dNorms`, if given.
    Matrix tokenGradient(const ConstMatrixRef& tokens, const Vector& dFeatures, Readout* dNorms = nullptr) const;
};

} // namespace vitrine
