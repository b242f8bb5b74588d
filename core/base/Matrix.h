#pragma once

#include <Eigen/Core>

namespace vitrine {

/// Row-major, so that one row is one token.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Vector = Eigen::RowVectorXf;

/// Views of a matrix, or of a block of one.
using MatrixRef = Eigen::Ref<Matrix>;
using ConstMatrixRef = Eigen::Ref<const Matrix>;

} // namespace vitrine
