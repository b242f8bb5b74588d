#include "core/model/Stem.h"

#include "core/base/Memory.h"

namespace vitrine {

Stem::Stem(Convolution root, std::vector<ResidualBlock> blocks, int stride)
    : m_root(std::move(root)), m_blocks(std::move(blocks)), m_stride(stride)
{
}

std::uint64_t Stem::digest() const
{
    Digest digest;
    digest.addWord(m_root.digest());
    addDigests(m_blocks, digest);
    return digest.value();
}

Matrix Stem::pixelsByPlace(const ModelInput& input) const
{
    const int area = input.geometry.input.width * input.geometry.input.height;
    // No map is larger than the root's, which has a quarter of the positions, and at most four are alive.
    requireMemory(sizeof(float) * area * m_root.outputs(), "The model's CNN", "Choose a smaller input size.");
    return Eigen::Map<const Matrix>(input.pixels.data(), m_root.inputs(), area).transpose();
}

FeatureMap Stem::apply(const ModelInput& input, const Progress& progress) const
{
    const Grid pixels{input.geometry.input.height, input.geometry.input.width};
    FeatureMap x = maxPool(m_root.applyRectified(pixelsByPlace(input), pixels), m_root.padding());
    for (const ResidualBlock& block : m_blocks) {
        progress.throwIfCancelled();
        x = block.apply(x.values(), x.grid());
    }
    return x;
}

Matrix Stem::gradient(const ModelInput& input, Matrix dy) const
{
    const Grid pixels{input.geometry.input.height, input.geometry.input.width};
    const Matrix x = pixelsByPlace(input);
    const FeatureMap rooted = m_root.applyRectified(x, pixels);
    std::vector<FeatureMap> maps{maxPool(rooted, m_root.padding())};
    for (const ResidualBlock& block : m_blocks)
        maps.push_back(block.apply(maps.back().values(), maps.back().grid()));

    for (std::size_t i = m_blocks.size(); i-- > 0;)
        dy = m_blocks[i].gradient(maps[i].values(), maps[i].grid(), maps[i + 1].values(), dy);
    dy = rectifierGradient(rooted.values(), maxPoolGradient(rooted, m_root.padding(), dy));
    // A model of grey levels has three equal planes, which share its gradient.
    const Matrix planes = m_root.gradient(x, pixels, dy).transpose().replicate(3 / x.cols(), 1) * (float(x.cols()) / 3);
    return Eigen::Map<const Matrix>(planes.data(), 3 * pixels.rows, pixels.columns);
}

} // namespace vitrine
