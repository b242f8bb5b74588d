#pragma once

#include "core/base/Progress.h"
#include "core/image/Preprocess.h"
#include "core/kernels/Linear.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace vitrine {

/// What a CNN passes from layer to layer.
struct FeatureMap {
    Size size;
    Matrix values; ///< [height * width, channels]
};

/// A weight-standardised convolution with "same" padding, followed by GroupNorm.
class Convolution {
public:
    static constexpr int groups = 32;

    Convolution() = default;
    /// `kernel` is [outputs, inputs * side * side] as trained; `gain` and `bias` [outputs] are the norm's.
    Convolution(const Matrix& kernel, int side, int stride, Vector gain, Vector bias);

    int inputs() const { return m_kernel.inputs() / (m_side * m_side); }
    int outputs() const { return int(m_gain.size()); }
    FeatureMap apply(const FeatureMap& x) const;
    /// The digest is of the kernel as trained, the gain and the bias: CPUs round the standardised kernel differently.
    std::uint64_t digest() const { return m_digest; }

    /// Shows `visit` all that apply() depends on, to pack or unpack it.
    void visitFields(auto& visit) { visit(m_kernel, m_side, m_stride, m_gain, m_bias); }

private:
    void normalise(Matrix& values) const;

    Linear m_kernel; ///< Reads a window by row, then column, then channel.
    int m_side = 1;
    int m_stride = 1;
    Vector m_gain;
    Vector m_bias;
    std::uint64_t m_digest = 0;
};

/// A residual block: 1x1, 3x3 and 1x1 convolutions beside a shortcut.
struct Bottleneck {
    std::optional<Convolution> shortcut; ///< Where the block changes the size or the channels.
    Convolution reduce;
    Convolution mix;
    Convolution expand;
};

/// The ResNet whose feature map the hybrid model cuts into patches (section 3.1 of the paper).
class Stem {
public:
    Stem(Convolution root, std::vector<Bottleneck> blocks, int stride);

    /// Input pixels from one feature to the next.
    int stride() const { return m_stride; }
    FeatureMap apply(const ModelInput& input, const Progress& progress = {}) const;
    /// Returns the digest of its convolutions' digests, in order.
    std::uint64_t digest() const;

    void visitFields(auto& visit) { visit(m_root, m_blocks, m_stride); }

private:
    Convolution m_root;
    std::vector<Bottleneck> m_blocks;
    int m_stride;
};

} // namespace vitrine
