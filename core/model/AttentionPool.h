#pragma once

#include "core/kernels/Activation.h"
#include "core/kernels/Linear.h"
#include "core/model/LayerNorm.h"

namespace vitrine {

/// SigLIP's pooling head (Zhai et al. 2022): one learned query attends to the tokens, and an MLP follows.
///
///     a = [A_1 v_1; ...; A_k v_k] U,  with A_h = softmax(q_h k_hᵀ / √d)
///     y = a + MLP(LN(a))
struct AttentionPool {
    int heads = 0;
    Vector query;      ///< [D] q: the learned probe, after its projection
    Linear keys;       ///< D -> D
    Linear values;     ///< D -> D
    Linear projection; ///< U: D -> D
    LayerNorm mlpNorm;
    Linear widen;  ///< D -> F
    Linear narrow; ///< F -> D
    Activation activation = Activation::Gelu;

    /// Every value on the way from the tokens to y.
    struct Steps {
        Matrix keys;      ///< [T, D]
        Matrix values;    ///< [T, D]
        Matrix attention; ///< [heads, T]
        Vector attended;  ///< [D] a
        Vector output;    ///< [D] y
    };
    Steps apply(const ConstMatrixRef& tokens) const;
    /// tokens [T, D] -> [T, D]: y if the query could attend to that one token alone.
    Matrix applyToEach(const ConstMatrixRef& tokens) const;

    struct Gradient {
        Matrix tokens;    ///< [T, D]
        Matrix attention; ///< [heads, T]
    };
    Gradient gradient(const Steps& steps, const Vector& dOutput) const;
};

} // namespace vitrine
