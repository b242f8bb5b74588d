#include "core/kernels/Operations.h"

#include "core/kernels/Buffer.h"
#include "core/kernels/KernelSet.h"

#include <atomic>
#include <cmath>

namespace vitrine {
namespace {

Product productOf(const ConstMatrixRef& a, const ConstMatrixRef& b, MatrixRef c)
{
    return {.rows = int(c.rows()),
            .inner = int(a.cols()),
            .columns = int(c.cols()),
            .a = rowsOf(a),
            .b = rowsOf(b),
            .c = rowsOf(c)};
}

float scoreScale(const ConstMatrixRef& q)
{
    return 1 / std::sqrt(float(q.cols()));
}

/// The queries to take at a time: as many as the cache keeps the scores of, and few enough to give each thread two
/// turns.
int rowsOfBand(const KernelSet& kernels, int queries, int keys)
{
    constexpr int cachedScores = 65'536;
    const int cached = std::clamp(cachedScores / (keys * kernels.tileRows), 4, KernelSet::bandTiles);
    return kernels.tileRows * std::min(cached, divideUp(queries, 2 * availableThreads() * kernels.tileRows));
}

/// `bias` may be null.
template <typename Keep>
void softmaxOfScores(const ConstMatrixRef& q, const ConstMatrixRef& k, const ConstMatrixRef* bias, MatrixRef weights,
                     bool causal, const Keep& keepTotals)
{
    if (weights.size() == 0)
        return;
    // The keys are packed once. Then come a few rows at a time, whose scores are still in the cache for their softmax.
    const KernelSet& kernels = currentKernels();
    const int width = kernels.panelWidth;
    const int panelCount = divideUp(int(k.rows()), width);
    const auto packed = allocateFloats(panelCount * k.cols() * width);
    const OutputRows panels{packed.get(), k.cols() * width};
    std::fill_n(panels[panelCount - 1], panels.stride, 0.0F);
    for (int key = 0; key < k.rows(); key += width)
        kernels.transpose(rowsOf(k).from(key, 0), std::min(width, int(k.rows()) - key), int(k.cols()),
                          {panels[key / width], width});

    const int rows = int(q.rows());
    const int band = rowsOfBand(kernels, rows, int(k.rows()));
    parallelFor(divideUp(rows, band), [&](int index) {
        const int first = index * band;
        const int count = std::min(band, rows - first);
        Product scores = productOf(q.middleRows(first, count), k, weights.middleRows(first, count));
        scores.b = {panels.data, panels.stride};
        scores.bLayout = Product::Layout::Panels;
        kernels.multiplyBand(scores);
        if (bias)
            weights.middleRows(first, count) += bias->middleRows(first, count) * (1 / scoreScale(q));
        for (int row = first; row < first + count; ++row) {
            const int keys = causal ? row + 1 : int(weights.cols());
            keepTotals(row, kernels.softmax(weights.row(row).data(), keys, scoreScale(q)));
            weights.row(row).tail(weights.cols() - keys).setZero();
        }
    });
}

} // namespace

void multiply(const ConstMatrixRef& a, const ConstMatrixRef& b, MatrixRef c)
{
    eigen_assert(a.rows() == c.rows() && a.cols() == b.rows() && b.cols() == c.cols());
    runProduct(currentKernels(), productOf(a, b, c));
}

void multiplyByTransposed(const ConstMatrixRef& a, const ConstMatrixRef& b, MatrixRef c)
{
    eigen_assert(a.rows() == c.rows() && a.cols() == b.cols() && b.rows() == c.cols());
    Product product = productOf(a, b, c);
    product.bLayout = Product::Layout::Transposed;
    runProduct(currentKernels(), product);
}

void multiplyTransposedBy(const ConstMatrixRef& a, const ConstMatrixRef& b, MatrixRef c)
{
    eigen_assert(a.cols() == c.rows() && a.rows() == b.rows() && b.cols() == c.cols());
    Product product = productOf(a, b, c);
    product.inner = int(a.rows());
    product.aIsTransposed = true;
    runProduct(currentKernels(), product);
}

void attentionWeights(const ConstMatrixRef& q, const ConstMatrixRef& k, MatrixRef weights)
{
    softmaxOfScores(q, k, nullptr, weights, false, [](int, SoftmaxTotals) {});
}

void biasedAttentionWeights(const ConstMatrixRef& q, const ConstMatrixRef& k, const ConstMatrixRef& bias,
                            MatrixRef weights)
{
    softmaxOfScores(q, k, &bias, weights, false, [](int, SoftmaxTotals) {});
}

void attentionWeights(const ConstMatrixRef& q, const ConstMatrixRef& k, MatrixRef weights, MatrixRef totals,
                      bool causal)
{
    softmaxOfScores(q, k, nullptr, weights, causal, [&](int row, SoftmaxTotals rowTotals) {
        totals(row, 0) = rowTotals.largest;
        totals(row, 1) = rowTotals.reciprocalSum;
    });
}

Vector attentionToKey(const ConstMatrixRef& q, const ConstMatrixRef& key, const ConstMatrixRef& totals)
{
    Matrix scores(1, q.rows());
    multiplyByTransposed(key, q, scores);
    return ((scores.array() - totals.col(0).transpose().array()) * scoreScale(q)).exp() *
           totals.col(1).transpose().array();
}

void softmaxBackward(const ConstMatrixRef& weights, float scale, MatrixRef gradient)
{
    const KernelSet& kernels = currentKernels();
    forEachRow(weights, [&](Eigen::Index row) {
        kernels.softmaxBackward(weights.row(row).data(), int(weights.cols()), scale, gradient.row(row).data());
    });
}

void activate(Activation activation, const ConstMatrixRef& x, MatrixRef y)
{
    const KernelSet& kernels = currentKernels();
    const int outputs = int(y.cols());
    forEachRow(x, [&](Eigen::Index row) {
        kernels.activate(activation, x.row(row).data(), outputs, y.row(row).data());
        if (x.cols() > outputs)
            y.row(row).array() *= x.row(row).tail(outputs).array();
    });
}

void activateBackward(Activation activation, const ConstMatrixRef& x, int outputs, MatrixRef gradient)
{
    const KernelSet& kernels = currentKernels();
    forEachRow(x, [&](Eigen::Index row) {
        auto left = gradient.row(row).head(outputs);
        if (x.cols() > outputs) {
            auto right = gradient.row(row).tail(outputs);
            kernels.activate(activation, x.row(row).data(), outputs, right.data());
            right.array() *= left.array();
            left.array() *= x.row(row).tail(outputs).array();
        }
        kernels.multiplyBySlope(activation, x.row(row).data(), outputs, left.data());
    });
}

void forEachHead(int heads, int slots, const std::function<void(int head, int slot)>& body)
{
    const int threads = availableThreads();
    const int left = heads % threads;
    const int whole = 2 * left > threads ? heads : heads - left;
    std::atomic<int> next = 0;
    parallelFor(slots, [&](int slot) {
        for (int head = next++; head < whole; head = next++)
            body(head, slot);
    });
    for (int head = whole; head < heads; ++head)
        body(head, 0);
}

void copyRows(const ConstMatrixRef& from, MatrixRef to)
{
    forEachRow(from, [&](Eigen::Index row) { to.row(row) = from.row(row); });
}

} // namespace vitrine
