#include "core/model/AttentionPool.h"

#include "core/kernels/Operations.h"

#include <cmath>

namespace vitrine {
namespace {

/// [n, F] before the activation
Matrix widenedIn(const AttentionPool& pool, Matrix attended)
{
    pool.mlpNorm.apply(attended, attended);
    return pool.widen.apply(attended);
}

/// y = a + MLP(LN(a)), for each row
Matrix afterPoolMlp(const AttentionPool& pool, const Matrix& attended)
{
    Matrix widened = widenedIn(pool, attended);
    activate(pool.activation, widened, widened);
    return attended + pool.narrow.apply(widened);
}

} // namespace

AttentionPool::Steps AttentionPool::apply(const ConstMatrixRef& tokens) const
{
    const Eigen::Index d = query.size() / heads;
    Steps steps{keys.apply(tokens), values.apply(tokens), Matrix(heads, tokens.rows()), {}, {}};
    Matrix joinedHeads(1, query.size());
    for (int head = 0; head < heads; ++head) {
        const MatrixRef attention = steps.attention.middleRows(head, 1); // [1, T]
        attentionWeights(query.segment(head * d, d), steps.keys.middleCols(head * d, d), attention);
        multiply(attention, steps.values.middleCols(head * d, d), joinedHeads.middleCols(head * d, d));
    }
    steps.attended = projection.apply(joinedHeads);
    steps.output = afterPoolMlp(*this, steps.attended);
    return steps;
}

Matrix AttentionPool::applyToEach(const ConstMatrixRef& tokens) const
{
    // A softmax over one token is 1.
    return afterPoolMlp(*this, projection.apply(values.apply(tokens)));
}

AttentionPool::Gradient AttentionPool::gradient(const Steps& steps, const Vector& dOutput) const
{
    // y = a + MLP(LN(a))
    Matrix dWidened = narrow.applyTransposed(dOutput); // [1, F]
    activateBackward(activation, widenedIn(*this, steps.attended), narrow.inputs(), dWidened);
    Matrix dAttended = dOutput; // [1, D]
    mlpNorm.addGradient(steps.attended, widen.applyTransposed(dWidened), dAttended);
    const Vector dJoinedHeads = projection.applyTransposed(dAttended); // [D]

    // As for a block's heads in BlockGradient.cpp, with one query, which is a weight.
    const Eigen::Index d = query.size() / heads;
    Matrix dAttention(heads, steps.keys.rows());
    Matrix dKeys(steps.keys.rows(), query.size());
    Matrix dValues(steps.keys.rows(), query.size());
    for (int head = 0; head < heads; ++head) {
        const Vector attention = steps.attention.row(head);     // [T]
        const Vector dHead = dJoinedHeads.segment(head * d, d); // [d]
        multiplyByTransposed(dHead, steps.values.middleCols(head * d, d), dAttention.middleRows(head, 1));
        const Vector product = dAttention.row(head).cwiseProduct(attention);
        const Vector dScores = (product - attention * product.sum()) / std::sqrt(float(d)); // [T]
        for (Eigen::Index token = 0; token < attention.size(); ++token) {
            dValues.row(token).segment(head * d, d) = attention[token] * dHead;
            dKeys.row(token).segment(head * d, d) = dScores[token] * query.segment(head * d, d);
        }
    }
    return {keys.applyTransposed(dKeys) + values.applyTransposed(dValues), dAttention};
}

} // namespace vitrine
