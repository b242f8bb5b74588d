#pragma once

#include "core/model/ResNet.h"

namespace vitrine {

/// A 7 x 7 convolution and a pooling, with which a ResNet starts. With residual blocks after them, it is the CNN whose
/// feature map the hybrid model cuts into patches (section 3.1 of the paper).
class Stem {
public:
    Stem(Convolution root, std::vector<ResidualBlock> blocks, int stride);

    /// Input pixels from one feature to the next.
    int stride() const { return m_stride; }
    FeatureMap apply(const ModelInput& input, const Progress& progress = {}) const;
    /// [3 * H, W]: the gradient at the pixels, from the one at the result of apply().
    Matrix gradient(const ModelInput& input, Matrix dy) const;
    /// Returns the digest of its convolutions' digests, in order.
    std::uint64_t digest() const;

    void visitFields(auto& visit) { visit(m_root, m_blocks, m_stride); }

private:
    /// [H * W, channels]
    Matrix pixelsByPlace(const ModelInput& input) const;

    Convolution m_root;
    std::vector<ResidualBlock> m_blocks;
    int m_stride;
};

} // namespace vitrine
