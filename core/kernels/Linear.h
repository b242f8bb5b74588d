#pragma once

#include "core/base/Matrix.h"
#include "core/kernels/Summation.h"

#include <functional>
#include <memory>
#include <span>

namespace vitrine {

/// y = x Wᵀ + b. Holds the only copy of W [outputs, inputs], packed for this CPU. Copies share it.
class Linear {
public:
    /// Fills `rows` [count, inputs], contiguous, with rows first ... first + count - 1 of W. Called concurrently.
    using RowReader = std::function<void(int first, int count, float* rows)>;

    Linear() = default;
    /// `bias` is [outputs], or empty for none.
    Linear(int outputs, int inputs, const RowReader& read, const Vector& bias);
    Linear(const ConstMatrixRef& weight, const Vector& bias);

    int inputs() const;
    int outputs() const;
    /// W, unpacked.
    Matrix weight() const;
    /// Shows `visit` the rows of W in order, a few at a time. That is faster than weight(), which fills new memory.
    void readWeight(const std::function<void(std::span<const float> rows)>& visit) const;
    /// [outputs]; zeros where there is none.
    const Vector& bias() const;

    /// Sets how apply and addTo sum, here and in every copy. A new layer uses long runs. addTo cannot use doubles.
    void setSummation(Summation summation);
    /// The floating-point operations that Strassen's method leaves out of apply, on that many rows.
    double savedFlops(int rows) const;

    /// x [T, inputs] -> y [T, outputs]
    void apply(const ConstMatrixRef& x, MatrixRef y) const;
    Matrix apply(const ConstMatrixRef& x) const;
    /// y += scale * (x Wᵀ + b), with `scale` [outputs] or empty for 1.
    void addTo(const ConstMatrixRef& x, const Vector& scale, MatrixRef y) const;
    /// dx [T, inputs] = dy [T, outputs] W: the gradient of apply.
    void applyTransposed(const ConstMatrixRef& dy, MatrixRef dx) const;
    Matrix applyTransposed(const ConstMatrixRef& dy) const;

    // Training changes the values in place, and so those of every copy. A gradient is a Linear of the same shape.

    /// A layer of this shape, all zeros, with a bias only if this has one.
    Linear zeros() const;
    /// W += dyᵀ x and b += the sum of dy's rows: the gradient of apply with respect to the weights.
    void addOuterProducts(const ConstMatrixRef& x, const ConstMatrixRef& dy);
    /// W as it is packed, which is the same for all layers of one shape. The zeros that pad it must stay 0.
    std::span<float> packedWeight();
    /// Empty where there is no bias.
    std::span<float> biasValues();

private:
    struct Packed;
    std::shared_ptr<Packed> m_packed;
};

} // namespace vitrine
