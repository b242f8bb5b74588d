#include "core/kernels/Linear.h"

#include "core/base/Parallel.h"
#include "core/kernels/Buffer.h"
#include "core/kernels/KernelSet.h"

#include <algorithm>

namespace vitrine {

/// Wᵀ in panels: panel p is [inputs, panelWidth], and holds outputs p * panelWidth onwards.
struct Linear::Packed {
    const KernelSet& kernels;
    int outputs;
    int inputs;
    bool hasBias;
    Vector bias;
    std::shared_ptr<float> values;
    Summation summation = Summation::LongRuns;

    int panelCount() const { return (outputs + kernels.panelWidth - 1) / kernels.panelWidth; }
    int outputsIn(int panel) const { return std::min(kernels.panelWidth, outputs - panel * kernels.panelWidth); }
    OutputRows panels() const { return {values.get(), std::ptrdiff_t(inputs) * kernels.panelWidth}; }

    void pack(const RowReader& read) const
    {
        // A task fills a huge page or so, lest two threads wait on one fault. It reads a little at a time, so that
        // the rows are still in the cache when they are transposed.
        const int width = kernels.panelWidth;
        const int panelsPerRead = 1 + int(32'768 / panels().stride);
        const int panelsPerTask = 1 + int(524'288 / panels().stride);
        parallelFor((panelCount() + panelsPerTask - 1) / panelsPerTask, [&](int task) {
            const int end = std::min(panelCount(), (task + 1) * panelsPerTask);
            Matrix rows(std::min(panelsPerRead, panelCount()) * width, inputs);
            for (int first = task * panelsPerTask; first < end; first += panelsPerRead) {
                const int count = std::min(panelsPerRead, end - first);
                const int filled = std::min(count * width, outputs - first * width);
                read(first * width, filled, rows.data());
                rows.middleRows(filled, count * width - filled).setZero();
                for (int i = 0; i < count; ++i)
                    kernels.transpose({rows.row(i * width).data(), inputs}, width, inputs,
                                      {panels()[first + i], width});
            }
        });
    }

    /// The bias, in whole panels.
    Vector paddedBias() const
    {
        Vector padded = Vector::Zero(panelCount() * kernels.panelWidth);
        padded.head(outputs) = bias;
        return padded;
    }

    Product forward(const ConstMatrixRef& x, const Vector& paddedBias, MatrixRef y) const
    {
        eigen_assert(x.cols() == inputs && y.cols() == outputs && x.rows() == y.rows());
        return {.rows = int(x.rows()),
                .inner = inputs,
                .columns = outputs,
                .a = rowsOf(x),
                .b = {values.get(), panels().stride},
                .bLayout = Product::Layout::Panels,
                .c = rowsOf(y),
                .bias = paddedBias.data(),
                .summation = summation};
    }
};

Linear::Linear(int outputs, int inputs, const RowReader& read, const Vector& bias)
{
    eigen_assert(inputs > 0 && (bias.size() == 0 || bias.size() == outputs));
    Packed packed{currentKernels(), outputs, inputs, bias.size() > 0, Vector::Zero(outputs)};
    packed.bias.head(bias.size()) = bias;
    packed.values = allocateFloats(packed.panelCount() * packed.panels().stride);
    packed.pack(read);
    m_packed = std::make_shared<Packed>(std::move(packed));
}

Linear::Linear(const ConstMatrixRef& weight, const Vector& bias)
    : Linear(
          int(weight.rows()), int(weight.cols()),
          [&](int first, int count, float* rows) {
              Eigen::Map<Matrix>(rows, count, weight.cols()) = weight.middleRows(first, count);
          },
          bias)
{
}

int Linear::inputs() const
{
    return m_packed ? m_packed->inputs : 0;
}

int Linear::outputs() const
{
    return m_packed ? m_packed->outputs : 0;
}

Matrix Linear::weight() const
{
    Matrix weight(outputs(), inputs());
    float* next = weight.data();
    readWeight([&](std::span<const float> rows) { next = std::copy(rows.begin(), rows.end(), next); });
    return weight;
}

void Linear::readWeight(const std::function<void(std::span<const float>)>& visit) const
{
    const int width = m_packed->kernels.panelWidth;
    Matrix rows(width, inputs());
    for (int panel = 0; panel < m_packed->panelCount(); ++panel) {
        const int count = m_packed->outputsIn(panel);
        m_packed->kernels.transpose({m_packed->panels()[panel], width}, inputs(), count, {rows.data(), inputs()});
        visit({rows.data(), std::size_t(count) * inputs()});
    }
}

const Vector& Linear::bias() const
{
    return m_packed->bias;
}

void Linear::setSummation(Summation summation)
{
    m_packed->summation = summation;
}

double Linear::savedFlops(int rows) const
{
    const Product shape{.rows = rows, .inner = inputs(), .columns = outputs(), .summation = m_packed->summation};
    return 2.0 * rows * inputs() * strassenColumns(m_packed->kernels, shape) / 8;
}

void Linear::apply(const ConstMatrixRef& x, MatrixRef y) const
{
    runProduct(m_packed->kernels, m_packed->forward(x, m_packed->paddedBias(), y));
}

Matrix Linear::apply(const ConstMatrixRef& x) const
{
    Matrix y(x.rows(), outputs());
    apply(x, y);
    return y;
}

void Linear::addTo(const ConstMatrixRef& x, const Vector& scale, MatrixRef y) const
{
    eigen_assert(scale.size() == 0 || scale.size() == outputs());
    eigen_assert(m_packed->summation != Summation::Doubles);
    const Vector bias = m_packed->paddedBias();
    Product product = m_packed->forward(x, bias, y);
    product.adds = true;
    product.scale = scale.size() > 0 ? scale.data() : nullptr;
    runProduct(m_packed->kernels, product);
}

void Linear::applyTransposed(const ConstMatrixRef& dy, MatrixRef dx) const
{
    eigen_assert(dy.cols() == outputs() && dx.cols() == inputs() && dy.rows() == dx.rows());
    runProduct(m_packed->kernels, {.rows = int(dy.rows()),
                                   .inner = outputs(),
                                   .columns = inputs(),
                                   .a = rowsOf(dy),
                                   .b = {m_packed->values.get(), m_packed->panels().stride},
                                   .bLayout = Product::Layout::TransposedPanels,
                                   .c = rowsOf(dx)});
}

Matrix Linear::applyTransposed(const ConstMatrixRef& dy) const
{
    Matrix dx(dy.rows(), inputs());
    applyTransposed(dy, dx);
    return dx;
}

Linear Linear::zeros() const
{
    return {outputs(), inputs(), [this](int, int count, float* rows) { std::fill_n(rows, count * inputs(), 0.0F); },
            Vector::Zero(m_packed->hasBias ? outputs() : 0)};
}

void Linear::addOuterProducts(const ConstMatrixRef& x, const ConstMatrixRef& dy)
{
    eigen_assert(x.cols() == inputs() && dy.cols() == outputs() && x.rows() == dy.rows());
    // A panel is xᵀ times its columns of dy. A band of xᵀ stays in the cache while it meets a run of panels.
    constexpr int band = 192;
    constexpr int panelsPerTask = 16;
    Packed& packed = *m_packed;
    const int width = packed.kernels.panelWidth;
    const int tokens = int(x.rows());
    const int runs = (packed.panelCount() + panelsPerTask - 1) / panelsPerTask;
    parallelFor((inputs() + band - 1) / band * runs, [&](int task) {
        const int first = task / runs * band;
        const int rows = std::min(band, inputs() - first);
        const MatrixStack room(1, rows, tokens);
        MatrixRef transposed = room[0];
        packed.kernels.transpose(rowsOf(x).from(0, first), tokens, rows, rowsOf(transposed));
        const int begin = task % runs * panelsPerTask;
        for (int panel = begin; panel < std::min(packed.panelCount(), begin + panelsPerTask); ++panel) {
            const ConstMatrixRef columns = dy.middleCols(panel * width, packed.outputsIn(panel));
            runProduct(packed.kernels, {.rows = rows,
                                        .inner = tokens,
                                        .columns = int(columns.cols()),
                                        .a = {transposed.data(), transposed.outerStride()},
                                        .b = rowsOf(columns),
                                        .c = {packed.panels()[panel] + first * width, width},
                                        .adds = true});
        }
    });
    for (Eigen::Index row = 0; packed.hasBias && row < dy.rows(); ++row)
        packed.bias += dy.row(row);
}

std::span<float> Linear::packedWeight()
{
    return {m_packed->values.get(), std::size_t(m_packed->panelCount() * m_packed->panels().stride)};
}

std::span<float> Linear::biasValues()
{
    return {m_packed->bias.data(), std::size_t(m_packed->hasBias ? outputs() : 0)};
}

} // namespace vitrine
