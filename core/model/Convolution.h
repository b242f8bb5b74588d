#pragma once

#include "core/base/Shapes.h"
#include "core/kernels/Buffer.h"
#include "core/kernels/Linear.h"

#include <cstdint>

namespace vitrine {

/// What a CNN passes from layer to layer. Copies share the values.
class FeatureMap {
public:
    FeatureMap() = default;
    FeatureMap(Grid grid, int channels) : m_grid(grid), m_values(1, grid.count(), channels) {}

    Grid grid() const { return m_grid; }
    /// [places, channels]
    MatrixRef values() const { return m_values[0]; }

private:
    Grid m_grid;
    MatrixStack m_values;
};

/// TensorFlow puts an odd pixel of padding at the end, and PyTorch pads both ends alike.
enum class Padding { TensorFlow, PyTorch };

/// The norm that follows a convolution, each [outputs]. Only BatchNorm has the last two.
struct ChannelNorm {
    Vector gain;
    Vector bias;
    Vector mean;
    Vector variance;
    float epsilon = 1e-5F;
};

/// A convolution and its norm. With BatchNorm it is a ResNet's. With GroupNorm it is the hybrid's, whose filters are
/// standardised, and which pads as TensorFlow does. Either has ceil(size / stride) places along each side.
class Convolution {
public:
    static constexpr int groups = 32;

    Convolution() = default;
    /// `kernel` is [outputs, inputs * side * side] as trained.
    Convolution(const Matrix& kernel, int side, int stride, const ChannelNorm& norm);

    int inputs() const { return m_kernel.inputs() / (m_side * m_side); }
    int outputs() const { return m_kernel.outputs(); }
    Padding padding() const { return hasGroupNorm() ? Padding::TensorFlow : Padding::PyTorch; }

    /// norm(convolution(x)), for x [grid.count(), inputs]
    FeatureMap apply(const ConstMatrixRef& x, Grid grid) const;
    /// ReLU(that + shortcut), where `shortcut` may be null.
    FeatureMap applyRectified(const ConstMatrixRef& x, Grid grid, const ConstMatrixRef* shortcut = nullptr) const;
    /// The gradient at x, from the one at the result of apply().
    Matrix gradient(const ConstMatrixRef& x, Grid grid, Matrix dy) const;

    /// The digest is of the weights as trained: CPUs round the prepared kernel differently.
    std::uint64_t digest() const { return m_digest; }
    /// Shows `visit` all that apply() depends on, to pack or unpack it.
    void visitFields(auto& visit) { visit(m_kernel, m_side, m_stride, m_gain, m_bias); }

private:
    bool hasGroupNorm() const { return m_gain.size() > 0; }
    /// finish(rows, first) is given each band of the result while it is still in the cache.
    template <typename Finish>
    FeatureMap convolve(const ConstMatrixRef& x, Grid grid, const Finish& finish) const;

    Linear m_kernel; ///< Reads a window by row, then column, then channel. BatchNorm is folded into it.
    int m_side = 1;
    int m_stride = 1;
    Vector m_gain; ///< GroupNorm's, or empty.
    Vector m_bias;
    std::uint64_t m_digest = 0;
};

/// The largest of each 3 x 3 places, at a stride of 2; and the gradient of that at x.
FeatureMap maxPool(const FeatureMap& x, Padding padding);
Matrix maxPoolGradient(const FeatureMap& x, Padding padding, const ConstMatrixRef& dy);

/// dy, back through the ReLU whose result was y.
Matrix rectifierGradient(const ConstMatrixRef& y, const ConstMatrixRef& dy);

} // namespace vitrine
