#include "core/model/Stem.h"

#include "core/base/Digest.h"
#include "core/base/Memory.h"
#include "core/base/Parallel.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace vitrine {
namespace {

/// A square window that slides with TensorFlow's "same" padding: ceil(size / stride) steps, any odd pixel at the end.
class SlidingWindow {
public:
    SlidingWindow(Size input, int side, int stride) : m_input(input), m_side(side), m_stride(stride) {}

    Size output() const { return {steps(m_input.width), steps(m_input.height)}; }

    /// Calls visit(place in the window, input position) for the unpadded part of the window at an output position.
    template <typename Visit>
    void forEachTap(int position, const Visit& visit) const
    {
        const int top = position / output().width * m_stride - padding(m_input.height);
        const int left = position % output().width * m_stride - padding(m_input.width);
        for (int y = std::max(top, 0); y < std::min(top + m_side, m_input.height); ++y) {
            for (int x = std::max(left, 0); x < std::min(left + m_side, m_input.width); ++x)
                visit((y - top) * m_side + x - left, y * m_input.width + x);
        }
    }

private:
    int steps(int size) const { return (size + m_stride - 1) / m_stride; }
    int padding(int size) const { return std::max((steps(size) - 1) * m_stride + m_side - size, 0) / 2; }

    Size m_input;
    int m_side;
    int m_stride;
};

FeatureMap rectified(FeatureMap x)
{
    x.values = x.values.cwiseMax(0.0F);
    return x;
}

FeatureMap maxPooled(const FeatureMap& x)
{
    const SlidingWindow window(x.size, 3, 2);
    const Size size = window.output();
    FeatureMap y{size,
                 Matrix::Constant(size.width * size.height, x.values.cols(), std::numeric_limits<float>::lowest())};
    parallelFor(size.height, [&](int row) {
        for (int position = row * size.width; position < (row + 1) * size.width; ++position) {
            auto largest = y.values.row(position);
            window.forEachTap(position, [&](int, int source) { largest = largest.cwiseMax(x.values.row(source)); });
        }
    });
    return y;
}

} // namespace

Convolution::Convolution(const Matrix& kernel, int side, int stride, Vector gain, Vector bias)
    : m_side(side), m_stride(stride), m_gain(std::move(gain)), m_bias(std::move(bias))
{
    const int length = int(kernel.cols());
    const int area = side * side;
    const int channels = length / area;
    // Weight standardisation gives each filter zero mean and unit variance. It depends on no input, so it is done once.
    const auto standardise = [&](int first, int count, float* rows) {
        for (int output = first; output < first + count; ++output, rows += length) {
            const auto filter = kernel.row(output).cast<double>().array();
            const double mean = filter.mean();
            const double deviation = std::sqrt((filter - mean).square().mean() + 1e-8);
            for (int i = 0; i < length; ++i)
                rows[i % area * channels + i / area] = float((filter(i) - mean) / deviation);
        }
    };
    m_kernel = Linear(int(kernel.rows()), length, standardise, {});

    Digest digest;
    digest.addValues(kernel);
    digest.addValues(m_gain);
    digest.addValues(m_bias);
    m_digest = digest.value();
}

FeatureMap Convolution::apply(const FeatureMap& x) const
{
    const SlidingWindow window(x.size, m_side, m_stride);
    const int channels = int(x.values.cols());
    const int positions = window.output().width * window.output().height;
    FeatureMap y{window.output(), Matrix(positions, outputs())};

    // With each window copied into a row, a convolution is a matrix product. Bands keep those copies in the cache.
    constexpr int band = 96;
    parallelFor((positions + band - 1) / band, [&](int index) {
        const int first = index * band;
        const int count = std::min(band, positions - first);
        Matrix windows = Matrix::Zero(count, m_kernel.inputs());
        for (int row = 0; row < count; ++row) {
            window.forEachTap(first + row, [&](int place, int source) {
                std::copy_n(&x.values(source, 0), channels, &windows(row, place * channels));
            });
        }
        m_kernel.apply(windows, y.values.middleRows(first, count));
    });
    normalise(y.values);
    return y;
}

/// GroupNorm: each group of channels gets zero mean and unit variance over the whole map.
void Convolution::normalise(Matrix& values) const
{
    Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(outputs());
    Eigen::RowVectorXd squares = sums;
    for (const auto& row : values.rowwise()) {
        sums += row.cast<double>();
        squares += row.cast<double>().cwiseAbs2();
    }

    const int members = outputs() / groups;
    const double count = double(values.rows()) * members;
    Vector means(outputs());
    Vector scales(outputs());
    for (int first = 0; first < outputs(); first += members) {
        const double mean = sums.segment(first, members).sum() / count;
        const double variance = std::max(squares.segment(first, members).sum() / count - mean * mean, 0.0);
        means.segment(first, members).setConstant(float(mean));
        scales.segment(first, members) = m_gain.segment(first, members) / float(std::sqrt(variance + 1e-5));
    }
    for (auto row : values.rowwise())
        row = (row - means).cwiseProduct(scales) + m_bias;
}

Stem::Stem(Convolution root, std::vector<Bottleneck> blocks, int stride)
    : m_root(std::move(root)), m_blocks(std::move(blocks)), m_stride(stride)
{
}

std::uint64_t Stem::digest() const
{
    Digest digest;
    digest.addWord(m_root.digest());
    for (const Bottleneck& block : m_blocks) {
        if (block.shortcut)
            digest.addWord(block.shortcut->digest());
        for (const Convolution* convolution : {&block.reduce, &block.mix, &block.expand})
            digest.addWord(convolution->digest());
    }
    return digest.value();
}

FeatureMap Stem::apply(const ModelInput& input, const Progress& progress) const
{
    const Size size = input.geometry.input;
    const int area = size.width * size.height;
    // No map is larger than the root's, which has a quarter of the positions, and at most four are alive.
    requireMemory(sizeof(float) * area * m_root.outputs(), "The model's CNN", "Choose a smaller input size.");

    FeatureMap x{size, Eigen::Map<const Matrix>(input.pixels.data(), m_root.inputs(), area).transpose()};
    x = maxPooled(rectified(m_root.apply(x)));
    for (const Bottleneck& block : m_blocks) {
        progress.throwIfCancelled();
        FeatureMap y = block.expand.apply(rectified(block.mix.apply(rectified(block.reduce.apply(x)))));
        if (block.shortcut)
            x = block.shortcut->apply(x);
        y.values += x.values;
        x = rectified(std::move(y));
    }
    return x;
}

} // namespace vitrine
