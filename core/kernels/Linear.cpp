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
    Vector bias;
    Vector paddedBias;
    std::shared_ptr<float> values;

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

    Product forward(const ConstMatrixRef& x, MatrixRef y) const
    {
        eigen_assert(x.cols() == inputs && y.cols() == outputs && x.rows() == y.rows());
        return {.rows = int(x.rows()),
                .inner = inputs,
                .columns = outputs,
                .a = rowsOf(x),
                .b = {values.get(), panels().stride},
                .bLayout = Product::Layout::Panels,
                .c = rowsOf(y),
                .bias = paddedBias.data()};
    }
};

Linear::Linear(int outputs, int inputs, const RowReader& read, const Vector& bias)
{
    eigen_assert(inputs > 0 && (bias.size() == 0 || bias.size() == outputs));
    Packed packed{currentKernels(), outputs, inputs};
    packed.paddedBias = Vector::Zero(packed.panelCount() * packed.kernels.panelWidth);
    packed.paddedBias.head(bias.size()) = bias;
    packed.bias = packed.paddedBias.head(outputs);
    packed.values = allocateFloats(packed.panelCount() * packed.panels().stride);
    packed.pack(read);
    m_packed = std::make_shared<const Packed>(std::move(packed));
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
    const int width = m_packed->kernels.panelWidth;
    for (int panel = 0; panel < m_packed->panelCount(); ++panel)
        m_packed->kernels.transpose({m_packed->panels()[panel], width}, inputs(), m_packed->outputsIn(panel),
                                    rowsOf(weight).from(panel * width, 0));
    return weight;
}

const Vector& Linear::bias() const
{
    return m_packed->bias;
}

void Linear::apply(const ConstMatrixRef& x, MatrixRef y) const
{
    runProduct(m_packed->kernels, m_packed->forward(x, y));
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
    Product product = m_packed->forward(x, y);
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

} // namespace vitrine
