// The matrix product in double precision, compiled once for each instruction set by KernelSet.cpp.

#if defined(VITRINE_DOUBLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_DOUBLES_INL_H
#undef VITRINE_DOUBLES_INL_H
#else
#define VITRINE_DOUBLES_INL_H
#endif

#include "core/kernels/Tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

// This is the compiler's own vector, since Highway 1.0 has none of doubles in a browser.
constexpr int doubleLanes = divideUp(lanes, 2);
using DoubleVector [[gnu::vector_size(doubleLanes * sizeof(double))]] = double;
constexpr int doubleTileWidth = tileVectors * doubleLanes;

/// totals [tileRows, doubleTileWidth] += a [tileRows, depth] b [depth, doubleTileWidth]. The rows of b and totals are a
/// panel's width apart, and those of a Product::maximumDepth.
HWY_NOINLINE inline void addTileOfDoubles(const double* a, const double* b, int depth, double* totals)
{
    DoubleVector sums[tileRows][tileVectors]{};
    for (int k = 0; k < depth; ++k) {
        const auto* vectors = reinterpret_cast<const DoubleVector*>(b + k * panelWidth);
        VITRINE_UNROLL(8)
        for (int row = 0; row < tileRows; ++row) {
            VITRINE_UNROLL(4)
            for (int v = 0; v < tileVectors; ++v)
                sums[row][v] += a[row * Product::maximumDepth + k] * vectors[v];
        }
    }
    VITRINE_UNROLL(8)
    for (int row = 0; row < tileRows; ++row) {
        VITRINE_UNROLL(4)
        for (int v = 0; v < tileVectors; ++v)
            reinterpret_cast<DoubleVector*>(totals + row * panelWidth)[v] += sums[row][v];
    }
}

inline void multiplyInDoubles(const Product& product, const ProductPart& part)
{
    constexpr int mostPanels = ProductPart::maximumColumns / panelWidth;
    struct alignas(64) Buffers {
        double a[tileRows][Product::maximumDepth];
        double b[mostPanels][Product::maximumDepth * panelWidth];
        double totals[mostPanels][ProductPart::maximumRows * panelWidth];
    };
    thread_local const auto buffers = std::make_unique<Buffers>();
    auto& [a, b, totals] = *buffers;

    const int panels = divideUp(part.columns, panelWidth);
    for (int panel = 0; panel < panels; ++panel)
        for (int row = 0; row < part.rows; ++row)
            std::copy_n(product.bias + part.firstColumn + panel * panelWidth, panelWidth,
                        totals[panel] + row * panelWidth);

    const int step = divideUp(product.inner, divideUp(product.inner, Product::maximumDepth));
    for (int first = 0; first < product.inner; first += step) {
        const int depth = std::min(step, product.inner - first);
        for (int panel = 0; panel < panels; ++panel)
            std::copy_n(panelRows(product, first, part.firstColumn + panel * panelWidth), depth * panelWidth, b[panel]);
        for (int top = 0; top < part.rows; top += tileRows) {
            // The last tile repeats its last row, whose extra totals are never read.
            for (int row = 0; row < tileRows; ++row)
                std::copy_n(product.a[part.firstRow + std::min(top + row, part.rows - 1)] + first, depth, a[row]);
            for (int column = 0; column < part.columns; column += doubleTileWidth)
                addTileOfDoubles(a[0], b[column / panelWidth] + column % panelWidth, depth,
                                 totals[column / panelWidth] + top * panelWidth + column % panelWidth);
        }
    }

    for (int row = 0; row < part.rows; ++row)
        for (int column = 0; column < part.columns; column += panelWidth)
            std::copy_n(totals[column / panelWidth] + row * panelWidth, std::min(panelWidth, part.columns - column),
                        product.c[part.firstRow + row] + part.firstColumn + column);
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
