#include "core/model/Convolution.h"

#include "core/base/Digest.h"
#include "core/kernels/Operations.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace vitrine {
namespace {

/// A square window that slides over a padded grid.
class SlidingWindow {
public:
    SlidingWindow(Grid input, int side, int stride, Padding padding)
        : m_input(input), m_output{(input.rows + stride - 1) / stride, (input.columns + stride - 1) / stride},
          m_side(side), m_stride(stride), m_before{side / 2, side / 2}
    {
        if (padding == Padding::TensorFlow)
            m_before = {std::max((m_output.rows - 1) * stride + side - input.rows, 0) / 2,
                        std::max((m_output.columns - 1) * stride + side - input.columns, 0) / 2};
    }

    Grid output() const { return m_output; }

    bool isInside(int place) const
    {
        const Patch first = corner(place);
        return m_input.contains(first) && m_input.contains({first.row + m_side - 1, first.column + m_side - 1});
    }

    /// Calls visit(first tap, first input place, count) for each row of the window at an output place, less padding.
    template <typename Visit>
    void forEachRun(int place, const Visit& visit) const
    {
        const auto [top, left] = corner(place);
        const int x = std::max(left, 0);
        for (int y = std::max(top, 0); y < std::min(top + m_side, m_input.rows); ++y)
            visit((y - top) * m_side + x - left, m_input.index({y, x}), std::min(left + m_side, m_input.columns) - x);
    }

    /// Calls visit(tap, input place) for each of those.
    template <typename Visit>
    void forEachTap(int place, const Visit& visit) const
    {
        forEachRun(place, [&](int tap, int source, int count) {
            for (int i = 0; i < count; ++i)
                visit(tap + i, source + i);
        });
    }

    /// Fills each row of `windows` [count, side² · channels], for the output places from `first` on.
    void unroll(const ConstMatrixRef& x, int first, MatrixRef windows) const
    {
        const Eigen::Index channels = x.cols();
        forEachRow(windows, [&](Eigen::Index row) {
            const int place = first + int(row);
            if (!isInside(place))
                windows.row(row).setZero();
            const auto copy = [&](int tap, int source, int count = 1) {
                std::copy_n(x.row(source).data(), count * channels, &windows(row, tap * channels));
            };
            x.outerStride() == channels ? forEachRun(place, copy) : forEachTap(place, copy);
        });
    }

private:
    Patch corner(int place) const
    {
        const Patch step = m_output.patch(place);
        return {step.row * m_stride - m_before.row, step.column * m_stride - m_before.column};
    }

    Grid m_input;
    Grid m_output;
    int m_side;
    int m_stride;
    Patch m_before; ///< The padding above and at the left.
};

/// GroupNorm gives each group of channels zero mean and unit variance over the whole map. Both are [channels].
struct GroupStatistics {
    Vector means;
    Vector deviations;

    explicit GroupStatistics(const ConstMatrixRef& values) : means(values.cols()), deviations(values.cols())
    {
        Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(values.cols());
        Eigen::RowVectorXd squares = sums;
        for (const auto& row : values.rowwise()) {
            sums += row.cast<double>();
            squares += row.cast<double>().cwiseAbs2();
        }
        const Eigen::Index members = values.cols() / Convolution::groups;
        const auto count = double(values.rows() * members);
        for (Eigen::Index first = 0; first < values.cols(); first += members) {
            const double mean = sums.segment(first, members).sum() / count;
            const double variance = std::max(squares.segment(first, members).sum() / count - mean * mean, 0.0);
            means.segment(first, members).setConstant(float(mean));
            deviations.segment(first, members).setConstant(float(std::sqrt(variance + 1e-5)));
        }
    }
};

constexpr auto leaveAsItIs = [](const MatrixRef&, int) {};

} // namespace

Convolution::Convolution(const Matrix& kernel, int side, int stride, const ChannelNorm& norm)
    : m_side(side), m_stride(stride)
{
    const int length = int(kernel.cols());
    const int area = side * side;
    const int channels = length / area;
    const bool folds = norm.variance.size() > 0;
    const auto deviationOf = [&](int output) { return std::sqrt(double(norm.variance[output]) + norm.epsilon); };
    // Neither weight standardisation nor BatchNorm depends on the input, so each is applied to the filters, once.
    const auto prepare = [&](int first, int count, float* rows) {
        for (int output = first; output < first + count; ++output, rows += length) {
            const auto filter = kernel.row(output).cast<double>().array();
            const double mean = folds ? 0 : filter.mean();
            const double scale =
                folds ? norm.gain[output] / deviationOf(output) : 1 / std::sqrt((filter - mean).square().mean() + 1e-8);
            for (int channel = 0; channel < channels; ++channel)
                for (int tap = 0; tap < area; ++tap)
                    rows[tap * channels + channel] = float((filter(channel * area + tap) - mean) * scale);
        }
    };
    Vector bias(norm.variance.size());
    for (int output = 0; output < bias.size(); ++output)
        bias[output] = float(norm.bias[output] - norm.gain[output] / deviationOf(output) * norm.mean[output]);
    m_kernel = Linear(int(kernel.rows()), length, prepare, bias);

    Digest digest;
    digest.addValues(kernel);
    digest.addValues(norm.gain);
    digest.addValues(norm.bias);
    if (folds) {
        digest.addValues(norm.mean);
        digest.addValues(norm.variance);
    } else {
        m_gain = norm.gain;
        m_bias = norm.bias;
    }
    m_digest = digest.value();
}

template <typename Finish>
FeatureMap Convolution::convolve(const ConstMatrixRef& x, Grid grid, const Finish& finish) const
{
    const SlidingWindow window(grid, m_side, m_stride, padding());
    const int places = window.output().count();
    FeatureMap y(window.output(), outputs());

    // With each window copied into a row, a convolution is a matrix product. Where there are many places, each thread
    // takes bands of them, which stay in its cache. Where there are few, the threads share the filters.
    const int band = places > 264 ? 96 : places;
    parallelFor((places + band - 1) / band, [&](int index) {
        const int first = index * band;
        const MatrixRef rows = y.values().middleRows(first, std::min(band, places - first));
        if (m_side == 1 && m_stride == 1) {
            m_kernel.apply(x.middleRows(first, rows.rows()), rows);
        } else {
            const MatrixStack windows(1, int(rows.rows()), m_kernel.inputs());
            window.unroll(x, first, windows[0]);
            m_kernel.apply(windows[0], rows);
        }
        finish(rows, first);
    });
    return y;
}

FeatureMap Convolution::apply(const ConstMatrixRef& x, Grid grid) const
{
    FeatureMap y = convolve(x, grid, leaveAsItIs);
    if (!hasGroupNorm())
        return y;
    MatrixRef values = y.values();
    const GroupStatistics statistics(values);
    const Vector scales = m_gain.cwiseQuotient(statistics.deviations);
    forEachRow(values, [&](Eigen::Index row) {
        values.row(row) = (values.row(row) - statistics.means).cwiseProduct(scales) + m_bias;
    });
    return y;
}

FeatureMap Convolution::applyRectified(const ConstMatrixRef& x, Grid grid, const ConstMatrixRef* shortcut) const
{
    const auto rectify = [=](MatrixRef rows, int first) {
        forEachRow(rows, [&](Eigen::Index row) {
            if (shortcut)
                rows.row(row) = (rows.row(row) + shortcut->row(first + row)).cwiseMax(0.0F);
            else
                rows.row(row) = rows.row(row).cwiseMax(0.0F);
        });
    };
    if (!hasGroupNorm())
        return convolve(x, grid, rectify);
    FeatureMap y = apply(x, grid);
    rectify(y.values(), 0);
    return y;
}

Matrix Convolution::gradient(const ConstMatrixRef& x, Grid grid, Matrix dy) const
{
    if (hasGroupNorm()) {
        // With u = (y - mean) / σ and du = dy * gain, over each group:  dy = (du - mean(du) - u mean(du * u)) / σ
        Matrix u = convolve(x, grid, leaveAsItIs).values();
        const GroupStatistics statistics(u);
        u = (u.rowwise() - statistics.means).array().rowwise() / statistics.deviations.array();
        dy.array().rowwise() *= m_gain.array();
        const Vector along = GroupStatistics(dy.cwiseProduct(u)).means;
        dy.rowwise() -= GroupStatistics(dy).means;
        dy = (dy.array() - u.array().rowwise() * along.array()).rowwise() / statistics.deviations.array();
    }
    if (m_side == 1 && m_stride == 1)
        return m_kernel.applyTransposed(dy);

    constexpr int band = 1056;
    const SlidingWindow window(grid, m_side, m_stride, padding());
    Matrix dx = Matrix::Zero(x.rows(), x.cols());
    for (int first = 0; first < dy.rows(); first += band) {
        const Matrix dWindows = m_kernel.applyTransposed(dy.middleRows(first, std::min(band, int(dy.rows()) - first)));
        for (int row = 0; row < dWindows.rows(); ++row)
            window.forEachRun(first + row, [&](int tap, int source, int count) {
                Vector::Map(dx.row(source).data(), count * x.cols()) +=
                    dWindows.row(row).segment(tap * x.cols(), count * x.cols());
            });
    }
    return dx;
}

FeatureMap maxPool(const FeatureMap& x, Padding padding)
{
    const SlidingWindow window(x.grid(), 3, 2, padding);
    const MatrixRef from = x.values();
    FeatureMap y(window.output(), int(from.cols()));
    MatrixRef to = y.values();
    forEachRow(to, [&](Eigen::Index place) {
        auto largest = to.row(place);
        largest.setConstant(std::numeric_limits<float>::lowest());
        window.forEachTap(int(place), [&](int, int source) { largest = largest.cwiseMax(from.row(source)); });
    });
    return y;
}

Matrix maxPoolGradient(const FeatureMap& x, Padding padding, const ConstMatrixRef& dy)
{
    const SlidingWindow window(x.grid(), 3, 2, padding);
    const FeatureMap y = maxPool(x, padding);
    const MatrixRef from = x.values();
    const MatrixRef largest = y.values();
    Matrix dx = Matrix::Zero(from.rows(), from.cols());
    for (int place = 0; place < dy.rows(); ++place) {
        // The first of equal values takes it all, as in PyTorch.
        Vector left = dy.row(place);
        window.forEachTap(place, [&](int, int source) {
            const auto wins = from.row(source).array() == largest.row(place).array();
            dx.row(source).array() += wins.select(left.array(), 0);
            left = wins.select(0, left.array());
        });
    }
    return dx;
}

Matrix rectifierGradient(const ConstMatrixRef& y, const ConstMatrixRef& dy)
{
    return (y.array() > 0).select(dy, 0);
}

} // namespace vitrine
