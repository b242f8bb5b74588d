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

#include "core/kernels/Math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

// The tile, one row of b and one value of a fill the vector registers.
#if HWY_TARGET == HWY_SCALAR
constexpr int tileRows = 3;
constexpr int tileVectors = 4;
#elif HWY_ARCH_WASM // A browser keeps a few of x86's sixteen registers for itself.
constexpr int tileRows = 4;
constexpr int tileVectors = 2;
#elif HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3)
constexpr int tileRows = 8;
constexpr int tileVectors = 3;
#else
constexpr int tileRows = 6;
constexpr int tileVectors = 2;
#endif
constexpr int panelWidth = tileVectors * lanes;
constexpr int floatsPerLine = 16;
static_assert(ProductPart::maximumRows % tileRows == 0 && ProductPart::maximumColumns % panelWidth == 0);

HWY_INLINE void prefetch([[maybe_unused]] const float* address)
{
#ifdef __GNUC__
    __builtin_prefetch(address, 0, 2);
#endif
}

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

/// to = a chunk + addend
struct Tile {
    InputRows a;
    std::ptrdiff_t aStep; ///< From one value of a row of a to the next.
    const float* chunk;
    int depth;
    InputRows addend; ///< Or null.
    OutputRows to;
};

/// Calls beside() once for each of the tile's `depth` steps.
template <int Height, int Vectors, typename Beside>
HWY_NOINLINE void multiplyTileAnd(const Tile& tile, Beside beside)
{
    const Floats d;
    hn::Vec<Floats> sums[Height][Vectors];
    VITRINE_UNROLL(8)
    for (int row = 0; row < Height; ++row) {
        VITRINE_UNROLL(4)
        for (int v = 0; v < Vectors; ++v)
            sums[row][v] = hn::Zero(d);
    }

    InputRows a = tile.a;
    const std::ptrdiff_t aStep = tile.aStep;
    const float* const end = tile.chunk + tile.depth * panelWidth;
    VITRINE_UNROLL(2)
    for (const float* b = tile.chunk; b != end; b += panelWidth, a.data += aStep) {
        beside();
        VITRINE_UNROLL(8)
        for (int row = 0; row < Height; ++row) {
            const auto value = hn::Set(d, *a[row]);
            VITRINE_UNROLL(4)
            for (int v = 0; v < Vectors; ++v)
                sums[row][v] = multiplyAdd(value, hn::Load(d, b + v * lanes), sums[row][v]);
        }
    }

    const InputRows addend = tile.addend;
    const OutputRows to = tile.to;
    VITRINE_UNROLL(8)
    for (int row = 0; row < Height; ++row) {
        VITRINE_UNROLL(4)
        for (int v = 0; v < Vectors; ++v) {
            const auto sum = addend.data ? hn::Add(sums[row][v], hn::LoadU(d, addend[row] + v * lanes)) : sums[row][v];
            hn::StoreU(sum, d, to[row] + v * lanes);
        }
    }
}

struct DoNothing {
    HWY_INLINE void operator()() const {}
};

/// Fetches a little beside each step. After a burst of prefetches, Zen 5 still waits for its loads.
struct Fetch {
    const float* from;
    int floatsPerStep;

    HWY_INLINE void operator()() { prefetch(std::exchange(from, from + floatsPerStep)); }
};

/// The same for the rows of a that the next tile reads.
struct FetchRows {
    InputRows from;
    unsigned step = 0;

    HWY_INLINE void operator()()
    {
        prefetch(from[step % tileRows] + step);
        ++step;
    }
};

template <int... Index>
constexpr auto tilesOfEverySize(std::integer_sequence<int, Index...> /*sizes*/)
{
    return std::array{&multiplyTileAnd<Index / tileVectors + 1, Index % tileVectors + 1, DoNothing>...};
}

/// Each height and width has its own code, so that a ragged edge costs no more than its size.
inline void multiplyAnyTile(const Tile& tile, int height, int vectors)
{
    static constexpr auto tiles = tilesOfEverySize(std::make_integer_sequence<int, tileRows * tileVectors>());
    tiles[(height - 1) * tileVectors + vectors - 1](tile, {});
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
        return b[chunk.column / panelWidth] + chunk.first * panelWidth;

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

/// Where b is in panels, a chunk is a series of squares [panelWidth, panelWidth], each of them contiguous.
inline const float* squareOf(const Product& product, const Chunk& chunk, int index)
{
    const int first = chunk.first + index * panelWidth;
    return product.bLayout == Product::Layout::Panels ? product.b[chunk.column / panelWidth] + first * panelWidth
                                                      : product.b[first / panelWidth] + chunk.column * panelWidth;
}

/// Starts to fetch pieces from ... to - 1 of a chunk, which lies in b as `depth` pieces of a panel's width.
HWY_INLINE void prefetchChunk(const Product& product, const Chunk& chunk, int from, int to)
{
    const InputRows b = product.b;
    const auto fetch = [&](const auto& pieceAt) HWY_ATTR {
        for (int k = from; k < std::min(to, chunk.depth); ++k)
            for (int i = 0; i < panelWidth; i += floatsPerLine)
                prefetch(pieceAt(k) + i);
    };
    switch (product.bLayout) {
    case Product::Layout::Plain: return fetch([&](int k) { return b[chunk.first + k] + chunk.column; });
    case Product::Layout::Transposed:
        return fetch([&](int k) { return b[chunk.column + k % panelWidth] + chunk.first + k - k % panelWidth; });
    case Product::Layout::Panels:
        return fetch([&](int k) { return b[chunk.column / panelWidth] + (chunk.first + k) * panelWidth; });
    case Product::Layout::TransposedPanels:
        return fetch(
            [&](int k) { return b[(chunk.first + k) / panelWidth] + (chunk.column + k % panelWidth) * panelWidth; });
    }
}

/// Moves finished sums into c, where a tile cannot write them itself.
inline void finishTile(const Product& product, OutputRows sums, int firstRow, int height, const Chunk& chunk)
{
    const float* scale = product.scale ? product.scale + chunk.column : nullptr;
    const bool adds = product.adds;
    for (int row = 0; row < height; ++row) {
        float* c = product.c[firstRow + row] + chunk.column;
        forEachVector(chunk.width, [&](auto d, int i) HWY_ATTR {
            auto sum = hn::LoadU(d, sums[row] + i);
            if (adds)
                sum = hn::MulAdd(sum, scale ? hn::LoadU(d, scale + i) : hn::Set(d, 1), hn::LoadU(d, c + i));
            hn::StoreU(sum, d, c + i);
        });
    }
}

/// Adds a chunk's share to every row of the part. `partial` [part.rows, panelWidth] holds the sums between chunks.
inline void multiplyChunk(const Product& product, const ProductPart& part, const Chunk& chunk, const Chunk& next,
                          const float* values, OutputRows partial)
{
    const bool isLast = chunk.first + chunk.depth == product.inner;
    const bool writesResult = isLast && !product.adds && chunk.width % lanes == 0;
    const int vectors = (chunk.width + lanes - 1) / lanes;
    const int tiles = (part.rows + tileRows - 1) / tileRows;
    const int prefetchShare = (next.depth + tiles - 1) / tiles;
    const std::ptrdiff_t aStride = product.aIsTransposed ? 1 : product.a.stride;
    const std::ptrdiff_t aStep = product.aIsTransposed ? product.a.stride : 1;
    // Given enough whole tiles, each fetches one square of the next chunk as it goes.
    const int squares = divideUp(next.depth, panelWidth);
    const bool isPacked =
        product.bLayout == Product::Layout::Panels || product.bLayout == Product::Layout::TransposedPanels;
    const bool tilesFetch = isPacked && vectors == tileVectors && squares <= part.rows / tileRows;
    const bool isFirstToReadA = chunk.column == part.firstColumn && !product.aIsTransposed;
    const InputRows bias{product.bias ? product.bias + chunk.column : nullptr, 0};

    for (int index = 0; index < tiles; ++index) {
        const int row = part.firstRow + index * tileRows;
        const int height = std::min(tileRows, part.rows - index * tileRows);
        const OutputRows sums = partial.from(index * tileRows, 0);
        const Tile tile{{product.a.data + row * aStride + chunk.first * aStep, aStride},
                        aStep,
                        values,
                        chunk.depth,
                        chunk.first == 0 ? bias : InputRows{sums.data, sums.stride},
                        writesResult ? product.c.from(row, chunk.column) : sums};
        if (!tilesFetch)
            prefetchChunk(product, next, index * prefetchShare, (index + 1) * prefetchShare);
        for (int i = 0; isLast && i < height; ++i)
            for (int column = 0; column < chunk.width; column += floatsPerLine)
                prefetch(product.c[row + i] + chunk.column + column);
        if (tilesFetch && index < squares)
            multiplyTileAnd<tileRows, tileVectors>(
                tile, Fetch{squareOf(product, next, index), divideUp(panelWidth * panelWidth, chunk.depth)});
        else if (isFirstToReadA && height == tileRows && vectors == tileVectors)
            multiplyTileAnd<tileRows, tileVectors>(tile, FetchRows{tile.a.from(tileRows, 0)});
        else
            multiplyAnyTile(tile, height, vectors);
        if (isLast && !writesResult)
            finishTile(product, sums, row, height, chunk);
    }
}

inline void multiplyPart(const Product& product, const ProductPart& part)
{
    struct alignas(64) Buffers {
        float chunk[Product::maximumDepth * panelWidth];
        float partial[ProductPart::maximumRows * ProductPart::maximumColumns];
    };
    thread_local const auto buffers = std::make_unique<Buffers>();

    // Blocks of equal depth, so that none is too short to pay for its loads and stores.
    const int blocks = divideUp(product.inner, Product::maximumDepth / panelWidth * panelWidth);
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
    alignas(64) float edge[tileRows * panelWidth];
    Fetch below{product.c[product.rows], divideUp(tileRows * panelWidth, product.inner)};
    for (int column = 0; column < product.columns; column += panelWidth) {
        const Chunk chunk{0, product.inner, column, std::min(panelWidth, product.columns - column)};
        for (int row = 0; row < product.rows; row += tileRows, below.from += tileRows * panelWidth) {
            const int height = std::min(tileRows, product.rows - row);
            Tile tile{product.a.from(row, 0),     1, squareOf(product, chunk, 0), chunk.depth, {},
                      product.c.from(row, column)};
            if (height == tileRows && chunk.width == panelWidth) {
                multiplyTileAnd<tileRows, tileVectors>(tile, below);
                continue;
            }
            tile.to = {edge, panelWidth};
            multiplyAnyTile(tile, height, divideUp(chunk.width, lanes));
            finishTile(product, tile.to, row, height, chunk);
        }
    }
}

inline double spin(int rounds)
{
    // As many independent chains as a tile has, from values that the compiler cannot know.
    constexpr int chains = tileRows * tileVectors;
    const Floats d;
    volatile float opaque = 0.5F;
    const auto half = hn::Set(d, opaque);
    hn::Vec<Floats> sums[chains];
    VITRINE_UNROLL(24)
    for (auto& sum : sums)
        sum = hn::Set(d, opaque);
    for (int round = 0; round < rounds; ++round) {
        VITRINE_UNROLL(24)
        for (auto& sum : sums)
            sum = hn::MulAdd(sum, half, half);
    }
    VITRINE_UNROLL(24)
    for (const auto& sum : sums)
        opaque = hn::GetLane(hn::SumOfLanes(d, sum));
    return 2.0 * lanes * chains * rounds;
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
