// The matrix product, compiled once for each instruction set by KernelSet.cpp.
//
// A tile of c stays in registers while it sums over a chunk of b, [depth, panelWidth], which stays in the cache while
// every row of a passes by. Those rows stay in the second cache for all the panels of a part, and the next chunk is
// fetched from memory meanwhile.

#if defined(VITRINE_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_PRODUCT_INL_H
#undef VITRINE_PRODUCT_INL_H
#else
#define VITRINE_PRODUCT_INL_H
#endif

#include "core/kernels/Tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

inline void transpose(InputRows from, int rows, int columns, OutputRows to)
{
    int row = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::Full128<float> d;
    for (; row + 4 <= rows; row += 4) {
        int column = 0;
        for (; column + 4 <= columns; column += 4) {
            const InputRows square = from.from(row, column);
            const auto r0 = hn::LoadU(d, square[0]), r1 = hn::LoadU(d, square[1]);
            const auto r2 = hn::LoadU(d, square[2]), r3 = hn::LoadU(d, square[3]);
            const auto evenLow = hn::InterleaveLower(d, r0, r2), evenHigh = hn::InterleaveUpper(d, r0, r2);
            const auto oddLow = hn::InterleaveLower(d, r1, r3), oddHigh = hn::InterleaveUpper(d, r1, r3);
            hn::StoreU(hn::InterleaveLower(d, evenLow, oddLow), d, to[column] + row);
            hn::StoreU(hn::InterleaveUpper(d, evenLow, oddLow), d, to[column + 1] + row);
            hn::StoreU(hn::InterleaveLower(d, evenHigh, oddHigh), d, to[column + 2] + row);
            hn::StoreU(hn::InterleaveUpper(d, evenHigh, oddHigh), d, to[column + 3] + row);
        }
        for (; column < columns; ++column)
            for (int i = row; i < row + 4; ++i)
                to[column][i] = from[i][column];
    }
#endif
    for (; row < rows; ++row)
        for (int column = 0; column < columns; ++column)
            to[column][row] = from[row][column];
}

/// Rows first ... first + depth - 1 of one panel of b.
struct Chunk {
    int first;
    int depth;
    int column;
    int width;
};

/// Where the chunk is: in b itself if that is in panels, and otherwise in `copy`, which this fills.
inline const float* loadChunk(const Product& product, const Chunk& chunk, float* copy)
{
    const InputRows b = product.b;
    const OutputRows to{copy, panelWidth};
    if (product.bLayout == Product::Layout::Panels)
        return panelRows(product, chunk.first, chunk.column);

    if (chunk.width < panelWidth)
        std::fill_n(copy, chunk.depth * panelWidth, 0.0F);
    if (product.bLayout == Product::Layout::Transposed) {
        transpose(b.from(chunk.column, chunk.first), chunk.width, chunk.depth, to);
    } else if (product.bLayout == Product::Layout::TransposedPanels) {
        for (int k = 0; k < chunk.depth; k += panelWidth)
            transpose({b[(chunk.first + k) / panelWidth] + chunk.column * panelWidth, panelWidth}, chunk.width,
                      std::min(panelWidth, chunk.depth - k), to.from(k, 0));
    } else {
        for (int k = 0; k < chunk.depth; ++k) {
            const float* row = b[chunk.first + k] + chunk.column;
            forEachVector(chunk.width,
                          [&](auto d, int i) HWY_ATTR { hn::StoreU(hn::LoadU(d, row + i), d, to[k] + i); });
        }
    }
    return copy;
}

/// Each tile fetches the rows of a that the next one reads.
struct FetchRows {
    InputRows a;
    InputRows below;
    unsigned index = 0;

    HWY_INLINE void start(int tile)
    {
        below = a.from((tile + 1) * tileRows, 0);
        index = 0;
    }

    HWY_INLINE void step()
    {
        prefetch(below[index % tileRows] + index);
        ++index;
    }
};

/// The target that completes one panel of c, from that row and column on.
inline Target targetIn(const Product& product, int row, int column)
{
    Target target{product.c.from(row, column)};
    if (product.bias)
        target.bias = product.bias + column;
    if (product.adds)
        target.scale = product.scale ? product.scale + column : ones.data();
    return target;
}

/// Moves finished sums [rows, width] to a target that a tile cannot write, since its width is no whole vectors.
inline void storeRagged(OutputRows sums, int rows, int width, const Target& target)
{
    for (int row = 0; row < rows; ++row) {
        float* to = target.to[row];
        forEachVector(width, [&](auto d, int i) HWY_ATTR {
            auto sum = hn::Add(hn::LoadU(d, sums[row] + i), hn::LoadU(d, target.bias + i));
            if (target.scale)
                sum = hn::MulAdd(sum, hn::LoadU(d, target.scale + i), hn::LoadU(d, to + i));
            hn::StoreU(sum, d, to + i);
        });
    }
}

/// Where b is in panels, it is a model's weights, which are in no cache. So the first tiles fetch the next chunk, and
/// what they are too few for is fetched at once.
HWY_INLINE void advanceAndFetch(StripWalk& walk, int depth, const Product& product, const Chunk& next)
{
    constexpr int square = panelWidth * panelWidth;
    const auto fetchNow = [](const float* from, int count) HWY_ATTR {
        for (int i = 0; i < count; i += floatsPerLine)
            prefetch(from + i);
    };
    if (product.bLayout == Product::Layout::Panels) {
        const float* rows = panelRows(product, next.first, next.column);
        const auto [tiles, fetch] = fetchOver(walk.freeTiles(), depth, rows, next.depth * panelWidth);
        if (tiles == 0)
            fetchNow(rows, next.depth * panelWidth);
        walk.advance(tiles, fetch);
    } else if (product.bLayout == Product::Layout::TransposedPanels) {
        // Such a chunk is a series of contiguous squares, and a tile fetches one.
        const InputRows squares = product.b.from(next.first / panelWidth, next.column * panelWidth);
        const int count = divideUp(next.depth, panelWidth);
        const int tiles = std::min(walk.freeTiles(), count);
        for (int index = tiles; index < count; ++index)
            fetchNow(squares[index], square);
        walk.advance(tiles, Fetch{squares, divideUp(square, depth)});
    }
}

/// Adds a chunk's share to every row of the part. `partial` [part.rows, panelWidth] holds the sums between chunks.
inline void multiplyChunk(const Product& product, const ProductPart& part, const Chunk& chunk, const Chunk& next,
                          const float* values, OutputRows partial)
{
    const bool isLast = chunk.first + chunk.depth == product.inner;
    const bool isRagged = chunk.width % lanes != 0;
    const Target result = targetIn(product, part.firstRow, chunk.column);
    const std::ptrdiff_t aStride = product.aIsTransposed ? 1 : product.a.stride;
    const std::ptrdiff_t aStep = product.aIsTransposed ? product.a.stride : 1;
    Strip strip{.a = {product.a.data + part.firstRow * aStride + chunk.first * aStep, aStride},
                .aStep = aStep,
                .chunk = values,
                .depth = chunk.depth,
                .target = isLast && !isRagged ? result : Target{partial}};
    if (product.summation == Summation::ShortRuns)
        strip.run = Product::shortRun;
    if (chunk.first > 0)
        strip.target.addend = {partial.data, partial.stride};

    StripWalk walk(strip, part.rows, divideUp(chunk.width, lanes));
    advanceAndFetch(walk, chunk.depth, product, next);
    // The steps of a narrower tile are too short to hide this fetch.
    if (lanes >= 16 && chunk.column == part.firstColumn && !product.aIsTransposed)
        walk.advance(walk.freeTiles(), FetchRows{strip.a.from(walk.row(), 0)});
    walk.finish();
    if (isLast && isRagged)
        storeRagged(partial, part.rows, chunk.width, result);
}

inline void multiplyPart(const Product& product, const ProductPart& part)
{
    struct alignas(64) Buffers {
        float chunk[Product::maximumDepth * panelWidth];
        float partial[ProductPart::maximumRows * ProductPart::maximumColumns];
    };
    thread_local const auto buffers = std::make_unique<Buffers>();

    // Blocks of equal depth, so that none is too short to pay for its loads and stores.
    const int blocks = divideUp(product.inner, Product::maximumDepth);
    const int depth = divideUp(divideUp(product.inner, blocks), panelWidth) * panelWidth;
    const int endColumn = part.firstColumn + part.columns;
    const auto chunkAt = [&](int first, int column) {
        return Chunk{first, std::clamp(product.inner - first, 0, depth), column,
                     std::min(panelWidth, endColumn - column)};
    };
    const Chunk ofNextPart{0, std::min(product.inner, depth), part.nextColumn, panelWidth};
    for (Chunk chunk = chunkAt(0, part.firstColumn); chunk.depth > 0;) {
        const Chunk next = chunk.column + panelWidth < endColumn ? chunkAt(chunk.first, chunk.column + panelWidth)
                                                                 : chunkAt(chunk.first + depth, part.firstColumn);
        float* partial = buffers->partial + (blocks > 1 ? (chunk.column - part.firstColumn) * part.rows : 0);
        multiplyChunk(product, part, chunk, next.depth > 0 ? next : ofNextPart,
                      loadChunk(product, chunk, buffers->chunk), {partial, panelWidth});
        chunk = next;
    }
}

inline void multiplyBand(const Product& product)
{
    alignas(64) float edge[KernelSet::bandTiles * tileRows * panelWidth];
    const int floatsPerStep = divideUp(tileRows * panelWidth, product.inner);
    for (int column = 0; column < product.columns; column += panelWidth) {
        const int width = std::min(panelWidth, product.columns - column);
        const Target result = targetIn(product, 0, column);
        const Strip strip{.a = product.a,
                          .aStep = 1,
                          .chunk = panelRows(product, 0, column),
                          .depth = product.inner,
                          .target = width % lanes == 0 ? result : Target{{edge, panelWidth}}};
        StripWalk walk(strip, product.rows, divideUp(width, lanes));
        const InputRows below{product.c[product.rows] + column * product.rows, tileRows * panelWidth};
        walk.advance(walk.freeTiles(), Fetch{below, floatsPerStep});
        walk.finish();
        if (width % lanes != 0)
            storeRagged(strip.target.to, product.rows, width, result);
    }
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
