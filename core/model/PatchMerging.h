#pragma once

#include "core/base/Shapes.h"
#include "core/kernels/Linear.h"
#include "core/model/LayerNorm.h"

namespace vitrine {

/// Between Swin's stages, each 2 x 2 tokens become one, twice as wide. An odd grid is padded with zeros.
struct PatchMerging {
    LayerNorm norm;   ///< 4D
    Linear reduction; ///< 4D -> 2D

    /// z [T, D] on `grid` -> [T / 4, 2D]
    Matrix apply(const ConstMatrixRef& z, Grid grid) const;
    /// The gradient at that z, from the one at the result.
    Matrix gradient(const ConstMatrixRef& z, Grid grid, const ConstMatrixRef& dMerged) const;
};

/// weights [from.count()] -> [to.count()] on a finer grid. Each merged token hands a quarter to each of its four.
Vector splitMerged(const Vector& weights, Grid from, Grid to);

} // namespace vitrine
