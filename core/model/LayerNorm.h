#pragma once

#include "core/base/Matrix.h"

#include <optional>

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

/// x, through a norm that a model may lack.
Matrix normalized(const std::optional<LayerNorm>& norm, Matrix x);
/// dy, back through that at x. The gradients of its weights are added to `dNorm`, if there is one.
Matrix normGradient(const std::optional<LayerNorm>& norm, const ConstMatrixRef& x, const Matrix& dy,
                    std::optional<LayerNorm>* dNorm = nullptr);

} // namespace vitrine
