#pragma once

// Slow, obvious versions of the kernels in double precision, and the means to compare with them.

#include "core/base/Matrix.h"
#include "core/kernels/Activation.h"

#include <QTest>

#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>
#include <span>

namespace vitrine::plain {

using Doubles = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A repeatable source of values spread evenly over (-scale, scale).
class Noise {
public:
    Matrix operator()(int rows, int columns, float scale = 1)
    {
        Matrix values(rows, columns);
        for (float& value : std::span(values.data(), values.size()))
            value = scale * float(double(m_generator()) / 0x1p31 - 1);
        return values;
    }

private:
    std::mt19937 m_generator;
};

inline Doubles exact(const ConstMatrixRef& x)
{
    return x.cast<double>();
}

/// The largest difference; infinite if the shapes differ or a value is not a number.
inline double distance(const ConstMatrixRef& actual, const Doubles& expected)
{
    if (actual.rows() != expected.rows() || actual.cols() != expected.cols() || actual.hasNaN() || expected.hasNaN())
        return std::numeric_limits<double>::infinity();
    return (exact(actual) - expected).cwiseAbs().maxCoeff();
}

inline Doubles product(const Doubles& a, const Doubles& b)
{
    return a.lazyProduct(b);
}

inline Doubles linear(const Doubles& x, const Matrix& weight, const Vector& bias)
{
    return product(x, exact(weight).transpose()).rowwise() + bias.cast<double>();
}

inline Doubles layerNorm(Doubles x, const Vector& gain, const Vector& bias, double epsilon)
{
    for (auto row : x.rowwise()) {
        row.array() -= row.mean();
        row /= std::sqrt(row.squaredNorm() / double(row.size()) + epsilon);
        row = row.cwiseProduct(gain.cast<double>()) + bias.cast<double>();
    }
    return x;
}

inline Doubles attention(const Doubles& q, const Doubles& k)
{
    Doubles weights = product(q, k.transpose()) / std::sqrt(double(q.cols()));
    for (auto row : weights.rowwise()) {
        row = (row.array() - row.maxCoeff()).exp();
        row /= row.sum();
    }
    return weights;
}

inline double activated(Activation activation, double x)
{
    switch (activation) {
    case Activation::Gelu: return x / 2 * (1 + std::erf(x / std::numbers::sqrt2));
    case Activation::GeluTanh:
        return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
    case Activation::QuickGelu: return x / (1 + std::exp(-1.702 * x));
    case Activation::Silu: return x / (1 + std::exp(-x));
    case Activation::Relu: break;
    }
    return std::max(x, 0.0);
}

inline Doubles activated(Activation activation, const Doubles& x)
{
    return x.unaryExpr([=](double value) { return activated(activation, value); });
}

inline constexpr std::array allActivations{Activation::Gelu, Activation::GeluTanh, Activation::QuickGelu,
                                           Activation::Silu, Activation::Relu};

} // namespace vitrine::plain

#define VERIFY_NEAR(actual, expected, tolerance)                                                                       \
    do {                                                                                                               \
        const double difference = vitrine::plain::distance(actual, expected);                                          \
        QVERIFY2(difference <= (tolerance), qPrintable(QString("off by %1").arg(difference)));                         \
    } while (false)
