// The register tile that every matrix product is made of, compiled once for each instruction set by KernelSet.cpp.

#if defined(VITRINE_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_TILE_INL_H
#undef VITRINE_TILE_INL_H
#else
#define VITRINE_TILE_INL_H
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
static_assert(ProductPart::maximumRows % tileRows == 0 && ProductPart::maximumColumns % panelWidth == 0 &&
              Product::maximumDepth % panelWidth == 0);

/// Returns the rows from `first` on, of the panel that holds `column`, in a b that is in panels.
HWY_INLINE const float* panelRows(const Product& product, int first, int column)
{
    return product.b[column / panelWidth] + first * panelWidth;
}

HWY_INLINE void prefetch([[maybe_unused]] const float* address)
{
#ifdef __GNUC__
    __builtin_prefetch(address, 0, 2);
#endif
}

constexpr std::array<float, panelWidth> panelOf(float value)
{
    std::array<float, panelWidth> panel{};
    panel.fill(value);
    return panel;
}
constexpr auto zeros = panelOf(0);
constexpr auto ones = panelOf(1);

/// Where finished sums go: to = sums + addend + bias, or with a scale, to += scale * (sums + addend + bias).
struct Target {
    OutputRows to;
    InputRows addend{zeros.data(), 0};
    const float* bias = zeros.data();
    const float* scale = nullptr;

    HWY_INLINE Target from(int row) const { return {to.from(row, 0), addend.from(row, 0), bias, scale}; }
};

/// The product of rows of a with one chunk of b [depth, panelWidth].
struct Strip {
    InputRows a;
    std::ptrdiff_t aStep; ///< The distance from one value of a row of a to the next.
    const float* chunk;
    int depth;
    Target target;
    const Target* secondTarget = nullptr;
    int run = depth; ///< The steps that are summed at a time, before their sum joins the total.
};

// A tile has loads to spare, so it does a side job: start() is called before each tile, and step() beside each step.

struct DoNothing {
    HWY_INLINE void start(int /*tile*/) const {}
    HWY_INLINE void step() const {}
};

/// Each tile fetches one of the pieces, a little beside each step. After a burst of prefetches, Zen 5 still waits for
/// its loads.
struct Fetch {
    InputRows pieces;
    int floatsPerStep;
    const float* next = nullptr;

    HWY_INLINE void start(int tile) { next = pieces[tile]; }
    HWY_INLINE void step() { prefetch(std::exchange(next, next + floatsPerStep)); }
};

/// Spreads the fetch of `count` contiguous floats over up to `tiles` tiles of that depth. Returns how many it takes.
HWY_INLINE std::pair<int, Fetch> fetchOver(int tiles, int depth, const float* from, int count)
{
    const int perStep = std::clamp(divideUp(count, std::max(1, tiles) * depth), 1, floatsPerLine);
    return {std::min(tiles, divideUp(count, perStep * depth)), {{from, perStep * depth}, perStep}};
}

template <int Height, int Vectors, bool Adds>
HWY_INLINE void storeTile(const hn::Vec<Floats> (&sums)[Height][Vectors], Target target)
{
    const Floats d;
    VITRINE_UNROLL(8)
    for (int row = 0; row < Height; ++row) {
        VITRINE_UNROLL(4)
        for (int v = 0; v < Vectors; ++v) {
            const int i = v * lanes;
            auto sum =
                hn::Add(hn::Add(sums[row][v], hn::LoadU(d, target.bias + i)), hn::LoadU(d, target.addend.data + i));
            if constexpr (Adds)
                sum = hn::MulAdd(sum, hn::LoadU(d, target.scale + i), hn::LoadU(d, target.to.data + i));
            hn::StoreU(sum, d, target.to.data + i);
        }
        target = target.from(1);
    }
}

/// Computes `count` tiles, one below the other. One call for them all lets a tile's stores overlap the next one's sums.
template <int Height, int Vectors, typename SideJob>
HWY_NOINLINE void multiplyTiles(const Strip& strip, int firstRow, int count, SideJob job)
{
    const Floats d;
    alignas(64) float earlier[Height * panelWidth];
    for (int tile = 0; tile < count; ++tile) {
        const int top = firstRow + tile * Height;
        Target target = strip.target.from(top);
        job.start(tile);
        VITRINE_UNROLL(8)
        for (int row = 0; row < Height; ++row)
            for (int i = 0; i < Vectors * lanes; i += floatsPerLine)
                prefetch(target.to[row] + i);

        InputRows a = strip.a.from(top, 0);
        const std::ptrdiff_t aStep = strip.aStep;
        const float* b = strip.chunk;
        for (int left = strip.depth; left > 0; left -= strip.run) {
            hn::Vec<Floats> sums[Height][Vectors];
            VITRINE_UNROLL(8)
            for (int row = 0; row < Height; ++row) {
                VITRINE_UNROLL(4)
                for (int v = 0; v < Vectors; ++v)
                    sums[row][v] = hn::Zero(d);
            }

            const float* const end = b + std::min(left, strip.run) * panelWidth;
            VITRINE_UNROLL(2)
            for (; b != end; b += panelWidth, a.data += aStep) {
                job.step();
                VITRINE_UNROLL(8)
                for (int row = 0; row < Height; ++row) {
                    const auto value = hn::Set(d, *a[row]);
                    VITRINE_UNROLL(4)
                    for (int v = 0; v < Vectors; ++v)
                        sums[row][v] = multiplyAdd(value, hn::Load(d, b + v * lanes), sums[row][v]);
                }
            }

            if (HWY_UNLIKELY(left > strip.run)) {
                storeTile<Height, Vectors, false>(sums, {{earlier, panelWidth}, target.addend});
                target.addend = {earlier, panelWidth};
                continue;
            }
            if (HWY_UNLIKELY(strip.secondTarget))
                storeTile<Height, Vectors, false>(sums, strip.secondTarget->from(top));
            if (target.scale)
                storeTile<Height, Vectors, true>(sums, target);
            else
                storeTile<Height, Vectors, false>(sums, target);
        }
    }
}

/// Each height and width has its own code, so that a ragged edge costs no more than its size.
template <int Vectors, typename SideJob, int... Height>
constexpr auto tilesOfEveryHeight(std::integer_sequence<int, Height...> /*heights*/)
{
    return std::array{&multiplyTiles<Height + 1, Vectors, SideJob>...};
}

template <int... Vectors>
constexpr auto tilesOfEverySize(std::integer_sequence<int, Vectors...> /*widths*/)
{
    return std::array{tilesOfEveryHeight<Vectors + 1, DoNothing>(std::make_integer_sequence<int, tileRows>())...};
}

/// Goes down the rows of a strip, a stretch of tiles at a time.
class StripWalk {
public:
    HWY_INLINE StripWalk(const Strip& strip, int rows, int vectors = tileVectors)
        : m_strip(strip), m_rows(rows), m_vectors(vectors), m_wholeTiles(rows / tileRows)
    {
        // With fewer sums than this, a tile waits for each one. So a low last tile shares the rows of the one above.
        constexpr int sumsInFlight = 8;
        if (m_wholeTiles > 0 && rows % tileRows > 0 && rows % tileRows * vectors < sumsInFlight)
            --m_wholeTiles;
    }

    /// The first row that is left.
    HWY_INLINE int row() const { return m_done * tileRows; }
    /// The tiles that are left and can do a side job.
    HWY_INLINE int freeTiles() const { return m_vectors == tileVectors ? m_wholeTiles - m_done : 0; }

    /// Computes that many of the free tiles.
    template <typename SideJob>
    HWY_INLINE void advance(int tiles, const SideJob& job)
    {
        if (tiles > 0)
            multiplyTiles<tileRows, tileVectors>(m_strip, row(), tiles, job);
        m_done += tiles;
    }

    /// Calls multiply(row, height, count) for the tiles that are left.
    template <typename Multiply>
    HWY_INLINE void finish(const Multiply& multiply) const
    {
        const int left = m_rows - m_wholeTiles * tileRows;
        const int last = left > tileRows ? left / 2 : left;
        if (m_done < m_wholeTiles)
            multiply(row(), tileRows, m_wholeTiles - m_done);
        if (left > last)
            multiply(m_rows - left, left - last, 1);
        if (last > 0)
            multiply(m_rows - last, last, 1);
    }

    /// Computes the tiles that are left.
    HWY_INLINE void finish() const
    {
        static constexpr auto sizes = tilesOfEverySize(std::make_integer_sequence<int, tileVectors>());
        finish([&](int row, int height, int count)
                   HWY_ATTR { sizes[m_vectors - 1][height - 1](m_strip, row, count, {}); });
    }

private:
    const Strip& m_strip;
    int m_rows;
    int m_vectors;
    int m_wholeTiles;
    int m_done = 0;
};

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
