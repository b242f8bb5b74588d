// Cuts a matrix product into parts, and shares them among the threads.

#include "core/base/Parallel.h"
#include "core/kernels/Buffer.h"
#include "core/kernels/KernelSet.h"

#include <algorithm>

namespace vitrine {
namespace {

/// The height that cuts `rows` evenly into parts that the kernels can take, in a multiple of `ways` where each part is
/// then still a few tiles high.
int rowsOfPart(int rows, const KernelSet& kernels, int ways)
{
    const int fewest = divideUp(rows, ProductPart::maximumRows);
    const int parts = std::max(fewest, std::min(divideUp(fewest, ways) * ways, rows / (3 * kernels.tileRows)));
    return divideUp(divideUp(rows, parts), kernels.tileRows) * kernels.tileRows;
}

/// Calls compute(part) for parts that cover `rows` rows of the product, and whose widths are multiples of `unit`.
template <typename Compute>
void forEachPart(const KernelSet& kernels, const Product& product, int rows, int unit, int threads,
                 const Compute& compute)
{
    // Threads share the columns, so that b is read once. They share the rows too where that would not give each about
    // two parts, and where b is so small that it is better for each to keep to the rows that it has in its cache.
    constexpr double smallFactor = 200'000; // values
    const int columns = product.columns;
    const int units = divideUp(columns, unit);
    const bool isSmall = double(product.inner) * columns <= smallFactor;
    const int partRows = rowsOfPart(rows, kernels, isSmall ? threads : divideUp(2 * threads - 1, units));
    const int rowParts = divideUp(rows, partRows);

    // Wide parts reuse more of a, but each thread needs several for all to finish together.
    const int mostUnits = ProductPart::maximumColumns / unit;
    const int partUnits = threads == 1 ? mostUnits : std::clamp(units * rowParts / (4 * threads), 1, mostUnits);
    const int partColumns = partUnits * unit;
    const int columnParts = divideUp(units, partUnits);

    const auto computeAt = [&](int index) {
        const int row = index / columnParts * partRows;
        const int column = index % columnParts * partColumns;
        compute(ProductPart{row, std::min(partRows, rows - row), column, std::min(partColumns, columns - column),
                            (index + 1) % columnParts * partColumns});
    };
    if (threads > 1)
        return parallelFor(rowParts * columnParts, computeAt);
    for (int index = 0; index < rowParts * columnParts; ++index)
        computeAt(index);
}

void runPlain(const KernelSet& kernels, const Product& product)
{
    constexpr double worthSharing = 250'000; // multiply-adds
    const bool isShared = double(product.rows) * product.inner * product.columns >= worthSharing;
    forEachPart(kernels, product, product.rows, kernels.panelWidth, isShared ? availableThreads() : 1,
                [&](const ProductPart& part) { kernels.multiply(product, part); });
}

/// How many inputs Strassen's method sums over at a time, or 0 where no long run divides half of them.
int strassenDepth(int inner)
{
    constexpr int leastDepth = 192;
    for (int depth = StrassenProduct::maximumDepth; depth >= leastDepth; depth -= 16)
        if (inner % (2 * depth) == 0)
            return depth;
    return 0;
}

/// In a smaller product, its sums cost more than it saves. This depends on the shape alone, so that the thread count
/// never changes a result.
bool suitsStrassen(const Product& product)
{
    constexpr int fewestRows = 144;
    constexpr int leastWidth = 768;
    return product.bLayout == Product::Layout::Panels && product.rows >= fewestRows &&
           std::min(product.inner, product.columns) >= leastWidth && strassenDepth(product.inner) > 0;
}

void runStrassenBand(const KernelSet& kernels, StrassenProduct product)
{
    thread_local MatrixStack room; // Kept, since a layer is done in less time than the system takes to clear pages.
    const std::size_t bytes = MatrixStack::bytesFor(StrassenProduct::sumCount, product.halfRows(), product.inner / 2);
    if (room.bytes() < bytes)
        room = MatrixStack(1, 1, int(bytes / sizeof(float)));
    product.sums = {room[0].data(), std::ptrdiff_t(MatrixStack::bytesFor(1, 1, product.inner / 2) / sizeof(float))};

    constexpr int rowsPerTask = 8;
    parallelFor(divideUp(product.halfRows(), rowsPerTask), [&](int task) {
        for (int row = task * rowsPerTask; row < std::min(product.halfRows(), (task + 1) * rowsPerTask); ++row)
            kernels.sumQuarters(product, row);
    });
    forEachPart(kernels, product, product.halfRows(), 2 * kernels.panelWidth, availableThreads(),
                [&](const ProductPart& part) { kernels.multiplyQuarters(product, part); });
}

} // namespace

void runProduct(const KernelSet& kernels, const Product& product)
{
    if (product.rows == 0 || product.columns == 0)
        return;
    eigen_assert(product.inner > 0);
    suitsStrassen(product) ? runStrassen(kernels, product) : runPlain(kernels, product);
}

void runStrassen(const KernelSet& kernels, const Product& product)
{
    // A band of rows at a time, which bounds the room for its sums. A thread that has a band to itself keeps those in
    // its own cache.
    const int paired = product.columns - product.columns % (2 * kernels.panelWidth);
    const int bands = divideUp(product.rows, 2 * ProductPart::maximumRows);
    const int bandRows = divideUp(product.rows, bands);
    const auto runBand = [&](int index) {
        const int row = index * bandRows;
        StrassenProduct band{product};
        band.rows = std::min(bandRows, product.rows - row);
        band.columns = paired;
        band.a = product.a.from(row, 0);
        band.c = product.c.from(row, 0);
        band.depth = strassenDepth(product.inner);
        runStrassenBand(kernels, band);
    };
    const int wholeBands = bands - bands % availableThreads();
    parallelFor(wholeBands, runBand);
    for (int index = wholeBands; index < bands; ++index)
        runBand(index);
    if (paired == product.columns)
        return;
    Product rest = product;
    rest.columns -= paired;
    rest.b = product.b.from(paired / kernels.panelWidth, 0);
    rest.c = product.c.from(0, paired);
    rest.bias += paired;
    rest.scale = product.scale ? product.scale + paired : nullptr;
    runPlain(kernels, rest);
}

} // namespace vitrine
