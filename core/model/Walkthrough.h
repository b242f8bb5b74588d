#pragma once

#include "core/model/Trace.h"

// The values that a Trace does not keep, got by running one part of the model again with a hook at every point.
namespace vitrine {

/// Equation 1, for N patches of K numbers and T tokens of width D.
struct EmbeddingValues {
    Matrix patches;    ///< [N, K] x_p
    Matrix embeddings; ///< [T, D] the extra tokens, then x_p E
    Matrix positions;  ///< [T, D] E_pos
    Matrix tokens;     ///< [T, D] z_0
    // Empty, except in a model with a norm on each side of E. Its `embeddings` are LN(projected).
    Matrix normedPatches; ///< [N, K] LN(x_p)
    Matrix projected;     ///< [N, D] LN(x_p) E

    std::size_t bytes() const;
};

/// Equations 2 and 3, for one block with MLP size F.
struct BlockValues {
    Matrix input;          ///< [T, D] z_{l-1}
    Matrix normed;         ///< [T, D] LN(z_{l-1})
    Matrix qkv;            ///< [T, 3D]
    Matrix joinedHeads;    ///< [T, D] [SA_1; ...; SA_k]
    Matrix afterAttention; ///< [T, D] z'_l
    Matrix mlpInput;       ///< [T, D] LN(z'_l)
    Matrix widened;        ///< [T, F], or [T, 2F] in a gated MLP
    Matrix activated;      ///< [T, F]
    Matrix output;         ///< [T, D] z_l

    std::size_t bytes() const;
};

/// These follow the trace's experiments.
EmbeddingValues embeddingValues(const Model& model, const Trace& trace, const Progress& progress = {});
BlockValues blockValues(const Model& model, const Trace& trace, int layer, const Progress& progress = {});

} // namespace vitrine
