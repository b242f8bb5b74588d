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
};

} // namespace vitrine
