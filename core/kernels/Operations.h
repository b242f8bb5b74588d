#pragma once

#include "core/base/Matrix.h"
#include "core/base/Parallel.h"
#include "core/kernels/Activation.h"

#include <algorithm>
#include <functional>

namespace vitrine {

// Products of activations, on the same kernels as Linear. The result must not overlap a factor.

/// c [m, n] = a [m, k] b [k, n]
void multiply(const ConstMatrixRef& a, const ConstMatrixRef& b, MatrixRef c);
/// c [m, n] = a [m, k] b [n, k]ᵀ
void multiplyByTransposed(const ConstMatrixRef& a, const ConstMatrixRef& b, MatrixRef c);
/// c [m, n] = a [k, m]ᵀ b [k, n]
void multiplyTransposedBy(const ConstMatrixRef& a, const ConstMatrixRef& b, MatrixRef c);

/// weights [m, n] = softmax(q kᵀ / √d) along each row, for q [m, d] and k [n, d].
void attentionWeights(const ConstMatrixRef& q, const ConstMatrixRef& k, MatrixRef weights);
/// Also fills `totals` [m, 2] with each row's largest q·k and the reciprocal of its sum. If `causal`, row i
/// covers keys 0 ... i, and is 0 beyond.
void attentionWeights(const ConstMatrixRef& q, const ConstMatrixRef& k, MatrixRef weights, MatrixRef totals,
                      bool causal = false);
/// weights [m, n] = softmax(q kᵀ / √d + bias [m, n])
void biasedAttentionWeights(const ConstMatrixRef& q, const ConstMatrixRef& k, const ConstMatrixRef& bias,
                            MatrixRef weights);
/// [m]: the column of those weights that belongs to one key [1, d], without computing the others.
Vector attentionToKey(const ConstMatrixRef& q, const ConstMatrixRef& key, const ConstMatrixRef& totals);
/// The gradient of weights = softmax(scale * x) along each row, in place: `gradient` enters as that of the weights.
void softmaxBackward(const ConstMatrixRef& weights, float scale, MatrixRef gradient);

/// y [T, F] = activation(x), for x [T, F]; or activation(left half) * right half, for x [T, 2F].
/// y may be the first F columns of x.
void activate(Activation activation, const ConstMatrixRef& x, MatrixRef y);
/// The gradient of activate, in place. `gradient` has the shape of x, and enters with dy in its first `outputs`
/// columns.
void activateBackward(Activation activation, const ConstMatrixRef& x, int outputs, MatrixRef gradient);

/// Calls body(row) for each row of `matrix`, in parallel if there is enough to share.
template <typename Body>
void forEachRow(const ConstMatrixRef& matrix, const Body& body)
{
    constexpr Eigen::Index valuesPerTask = 4'096;
    const Eigen::Index step = 1 + valuesPerTask / (matrix.cols() + 1);
    parallelFor(int((matrix.rows() + step - 1) / step), [&](int task) {
        for (Eigen::Index row = task * step; row < std::min(matrix.rows(), (task + 1) * step); ++row)
            body(row);
    });
}

/// Calls body(head, slot) for every head, with a slot below `slots` that no other call is using. Each thread takes the
/// next head that is left. The last few, too few to go round, run in turn, so that the threads share each one's rows.
void forEachHead(int heads, int slots, const std::function<void(int head, int slot)>& body);

/// to = from, in parallel.
void copyRows(const ConstMatrixRef& from, MatrixRef to);

} // namespace vitrine
