// Cuts a matrix product into parts, and shares them among the threads.

#include "core/base/Parallel.h"
#include "core/kernels/Buffer.h"
#include "core/kernels/KernelSet.h"

#include <algorithm>

namespace vitrine {
namespace {

/// Whether b is so small that it is better for each thread to read all of it, and to keep to the rows that it has in
/// its cache.
bool hasSmallB(const Product& product)
{
    return double(product.inner) * product.columns <= 700'000;
}

/// The height that cuts `rows` evenly into parts that the kernels can take, in a multiple of `ways` where each part is
/// then still a few tiles high.
int rowsOfPart(int rows, const KernelSet& kernels, int ways)
{
    const int fewest = divideUp(rows, ProductPart::maximumRows);
    const int parts = std::max(fewest, std::min(divideUp(fewest, ways) * ways, rows / (3 * kernels.tileRows)));
    return divideUp(rows, parts);
}

/// Calls compute(part) for parts that cover `rows` rows of the product, and whose widths are multiples of `unit`.
template <typename Compute>
void forEachPart(const KernelSet& kernels, const Product& product, int rows, int unit, int threads,
                 const Compute& compute)
{
    // Threads share the columns, so that b is read once. They share the rows too where that would not give each about
    // two parts, and where b is small.
    const int columns = product.columns;
    const int units = divideUp(columns, unit);
    const int partRows = rowsOfPart(rows, kernels, hasSmallB(product) ? threads : divideUp(2 * threads - 1, units));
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
    const auto multiply = product.summation == Summation::Doubles ? kernels.multiplyInDoubles : kernels.multiply;
    forEachPart(kernels, product, product.rows, kernels.panelWidth, isShared ? availableThreads() : 1,
                [&](const ProductPart& part) { multiply(product, part); });
}

/// How many inputs Strassen's method sums over at a time, or 0 where no long run divides half of them.
int strassenDepth(int inner)
{
    constexpr int leastDepth = 192;
    for (int depth = Product::maximumDepth; depth >= leastDepth; depth -= 16)
        if (inner % (2 * depth) == 0)
            return depth;
    return 0;
}

void runStrassenBand(const KernelSet& kernels, StrassenProduct product)
{
    thread_local MatrixStack room; // Kept, since a layer is done in less time than the system takes to clear pages.
    const int values = StrassenProduct::factorCount * product.halfRows() * (product.inner / 2);
    if (room.bytes() < values * sizeof(float))
        room = MatrixStack(1, 1, values);
    product.factors = room[0].data();

    constexpr int rowsPerTask = 8;
    parallelFor(divideUp(product.halfRows(), rowsPerTask), [&](int task) {
        for (int row = task * rowsPerTask; row < std::min(product.halfRows(), (task + 1) * rowsPerTask); ++row)
            kernels.packLeftFactors(product, row);
    });
    forEachPart(kernels, product, product.halfRows(), 2 * kernels.panelWidth, availableThreads(),
                [&](const ProductPart& part) { kernels.multiplyQuarters(product, part); });
}

/// The height of the bands that Strassen's method takes in turn, which bounds the room for their left factors. A thread
/// that has a band to itself keeps those in its own cache, and waits for no other. So with a small b each gets one.
int rowsOfStrassenBand(const Product& product)
{
    constexpr int fewestRows = 96;
    const int fewest = divideUp(product.rows, 2 * ProductPart::maximumRows);
    const int evenly = divideUp(fewest, availableThreads()) * availableThreads();
    const int bands = hasSmallB(product) && product.rows >= fewestRows * evenly ? evenly : fewest;
    return 2 * divideUp(product.rows, 2 * bands);
}

/// Computes the first `paired` columns by Strassen's method, and any others plainly.
void runStrassen(const KernelSet& kernels, const Product& product, int paired)
{
    const int bandRows = rowsOfStrassenBand(product);
    const int bands = divideUp(product.rows, bandRows);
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

} // namespace

int strassenColumns(const KernelSet& kernels, const Product& product)
{
    // In a smaller product the method's sums cost more than it saves, and the more so with wider vectors. The choice
    // depends on the shape alone, so that the thread count never changes a result.
    constexpr int fewestRows = 144;
    const int leastWidth = std::max(384, 16 * kernels.panelWidth);
    const bool pays = product.rows >= fewestRows && std::min(product.inner, product.columns) >= leastWidth;
    if (product.summation != Summation::Strassen || !pays || strassenDepth(product.inner) == 0)
        return 0;
    return product.columns - product.columns % (2 * kernels.panelWidth);
}

void runProduct(const KernelSet& kernels, const Product& product)
{
    if (product.rows == 0 || product.columns == 0)
        return;
    eigen_assert(product.inner > 0);
    const int paired = strassenColumns(kernels, product);
    paired > 0 ? runStrassen(kernels, product, paired) : runPlain(kernels, product);
}

} // namespace vitrine
