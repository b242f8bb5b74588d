#pragma once

#include "core/base/Matrix.h"

namespace vitrine {

/// Each row becomes (x - mean) / sqrt(variance + epsilon) * gain + bias.
struct LayerNorm {
    Vector gain; ///< [D]
    Vector bias; ///< [D]
    float epsilon = 1e-6F;

    /// x [T, D] -> y [T, D], which may be x.
    void apply(const ConstMatrixRef& x, MatrixRef y) const;
    /// dx [T, D] += the gradient with respect to x, given the gradient dy [T, D] with respect to y.
    void addGradient(const ConstMatrixRef& x, const ConstMatrixRef& dy, MatrixRef dx) const;
    /// This form also adds the gradients of the gain and the bias to `dWeights`, unless that is null.
    void addGradient(const ConstMatrixRef& x, const ConstMatrixRef& dy, MatrixRef dx, LayerNorm* dWeights) const;
};

} // namespace vitrine
