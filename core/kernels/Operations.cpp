#include "core/kernels/Operations.h"

#include "core/kernels/Buffer.h"
#include "core/kernels/KernelSet.h"

#include <cmath>

namespace vitrine {
namespace {

int divideUp(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

/// The length, a multiple of `unit`, that cuts `total` most evenly into the fewest pieces of at most `limit`.
int evenPiece(int total, int limit, int unit)
{
    return divideUp(divideUp(total, divideUp(total, limit)), unit) * unit;
}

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

void softmaxOfScores(const ConstMatrixRef& q, const ConstMatrixRef& k, MatrixRef weights, OutputRows totals)
{
    if (weights.size() == 0)
        return;
    const KernelSet& kernels = currentKernels();
    const int queries = int(q.rows());
    const int keys = int(k.rows());
    const int depth = int(q.cols());
    const int width = kernels.panelWidth;

    thread_local MatrixStack packed; // kᵀ, one panel a row
    const int panels = divideUp(keys, width);
    if (packed.count() == 0 || packed[0].rows() != panels || packed[0].cols() != depth * width)
        packed = MatrixStack(1, panels, depth * width);
    MatrixRef keyPanels = packed[0];
    keyPanels.row(panels - 1).setZero();
    for (int panel = 0; panel < panels; ++panel)
        kernels.transpose(rowsOf(k).from(panel * width, 0), std::min(width, keys - panel * width), depth,
                          {keyPanels.row(panel).data(), width});

    const int band = evenPiece(queries, ProductPart::maximumRows, kernels.tileRows);
    parallelFor(divideUp(queries, band), [&](int index) {
        const int first = index * band;
        kernels.attend({std::min(band, queries - first),
                        keys,
                        depth,
                        rowsOf(q).from(first, 0),
                        {keyPanels.data(), keyPanels.outerStride()},
                        scoreScale(q),
                        rowsOf(weights).from(first, 0),
                        totals.data ? totals.from(first, 0) : totals});
    });
}

} // namespace

void runProduct(const KernelSet& kernels, const Product& product)
{
    if (product.rows == 0 || product.columns == 0)
        return;
    eigen_assert(product.inner > 0);
    const int partRows = evenPiece(product.rows, ProductPart::maximumRows, kernels.tileRows);
    const int rowParts = divideUp(product.rows, partRows);

    constexpr double worthSharing = 250'000; // multiply-adds
    const bool isShared = double(product.rows) * product.inner * product.columns >= worthSharing && !isInParallelFor();
    const int threads = isShared ? threadCount() : 1;

    // Wide parts reuse more of a, but each thread needs some of its own.
    const int panels = divideUp(product.columns, kernels.panelWidth);
    const int partPanels =
        std::clamp(panels * rowParts / (2 * threads - 1), 1, ProductPart::maximumColumns / kernels.panelWidth);
    const int partColumns = partPanels * kernels.panelWidth;
    const int columnParts = divideUp(panels, partPanels);

    // The last parts are cut into slices of fewer rows, so that the threads finish together even at unequal speeds.
    constexpr int slices = 3;
    const int parts = rowParts * columnParts;
    const int whole = threads == 1 ? parts : std::max(0, parts - threads);
    const int sliceRows = divideUp(partRows, slices * kernels.tileRows) * kernels.tileRows;
    const auto compute = [&](int task) {
        const int part = task < whole ? task : whole + (task - whole) / slices;
        const int top = part / columnParts * partRows;
        const int row = task < whole ? top : top + (task - whole) % slices * sliceRows;
        const int end = std::min({product.rows, top + partRows, task < whole ? product.rows : row + sliceRows});
        const int column = part % columnParts * partColumns;
        if (row < end)
            kernels.multiply(product, {row, end - row, column, std::min(partColumns, product.columns - column)});
    };
    if (isShared)
        return parallelFor(whole + (parts - whole) * slices, compute);
    for (int task = 0; task < parts; ++task)
        compute(task);
}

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
    softmaxOfScores(q, k, weights, {});
}

void attentionWeights(const ConstMatrixRef& q, const ConstMatrixRef& k, MatrixRef weights, MatrixRef totals)
{
    softmaxOfScores(q, k, weights, rowsOf(totals));
}

Vector attentionToKey(const ConstMatrixRef& q, const ConstMatrixRef& key, const ConstMatrixRef& totals)
{
    Matrix scores(1, q.rows());
    multiplyByTransposed(key, q, scores);
    return ((scores.array() - totals.col(0).transpose().array()) * scoreScale(q)).exp() *
           totals.col(1).transpose().array();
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

void copyRows(const ConstMatrixRef& from, MatrixRef to)
{
    forEachRow(from, [&](Eigen::Index row) { to.row(row) = from.row(row); });
}

} // namespace vitrine
