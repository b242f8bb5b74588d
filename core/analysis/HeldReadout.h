#pragma once

#include "core/model/Readout.h"

namespace vitrine {

/// A read-out with its divisors, and the length of CLIP's embedding, held at their values in one run, which makes it
/// linear in the tokens z [T, D]:
///
///     logits = logits(weights() z) + biases()
///
/// It has K parts, each a weighted sum of tokens: one, or two where the features are 2D long.
class HeldReadout {
public:
    /// False without a head, with an MLP head, and where the pooling takes a maximum or attends.
    static bool isLinear(const Readout& readout);

    /// `tokens` are the last block's output. `readout` must outlive this. Throws Error::Code::Usage unless isLinear.
    HeldReadout(const Readout& readout, const ConstMatrixRef& tokens);

    /// [K, T]: each token's share of each part, over the divisor that the token met.
    const Matrix& weights() const { return m_weights; }
    /// [C]: the logits of tokens that are all zero.
    const Vector& biases() const { return m_biases; }
    /// parts [K, D] -> [C]: what they add to each logit.
    Vector logits(const Matrix& parts) const;
    /// classes [C] -> u [K, D], the transpose of that: logits(parts) · classes is the sum of parts * u.
    Matrix directions(const Vector& classes) const;

private:
    /// features [1, K D] -> [C]
    Vector classify(const Matrix& features) const;

    const Readout& m_readout;
    const Linear& m_head;
    Matrix m_weights;
    float m_pooledDivisor = 1;
    const Linear* m_projection = nullptr; ///< The projection is set only where the classes are words.
    float m_embeddingLength = 1;
    Vector m_biases;
};

} // namespace vitrine
