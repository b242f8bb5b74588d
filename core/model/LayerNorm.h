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
};

} // namespace vitrine
