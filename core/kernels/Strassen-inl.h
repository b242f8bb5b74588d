// One level of Strassen's method (1969), compiled once for each instruction set by KernelSet.cpp.
//
// With a, b and c each cut in four, seven products take the place of eight:
//
//     m0 = (a21 + a22) b11             m4 = a22 (b21 - b11)              c11 = m2 + m4 - m1 + m6
//     m1 = (a11 + a12) b22             m5 = (a21 - a11) (b11 + b12)      c12 = m3 + m1
//     m2 = (a11 + a22) (b11 + b22)     m6 = (a12 - a22) (b21 + b22)      c21 = m0 + m4
//     m3 = a11 (b12 - b22)                                               c22 = m2 - m0 + m3 + m5
//
// The left and right halves of b and c are the two panels of each pair. The sums of a are made once, beforehand. Those
// of b would take memory to store and time to make, so each is fetched and added inside the loops of the product before
// it, which have loads to spare.

#if defined(VITRINE_STRASSEN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_STRASSEN_INL_H
#undef VITRINE_STRASSEN_INL_H
#else
#define VITRINE_STRASSEN_INL_H
#endif

#include "core/kernels/Product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

constexpr int strassenTerms = 7;
constexpr int pairWidth = 2 * panelWidth;
static_assert(ProductPart::maximumColumns % pairWidth == 0);

inline void sumQuarters(const StrassenProduct& product, int row)
{
    const Floats d;
    const int half = product.inner / 2;
    const float* top = product.a[row];
    const float* bottom = product.a[product.bottomRow() + row];
    const OutputRows sums{product.sums[row], product.sums.stride * product.halfRows()};
    for (int i = 0; i < half; i += lanes) {
        const auto a11 = hn::LoadU(d, top + i), a12 = hn::LoadU(d, top + half + i);
        const auto a21 = hn::LoadU(d, bottom + i), a22 = hn::LoadU(d, bottom + half + i);
        hn::Store(hn::Add(a21, a22), d, sums[0] + i);
        hn::Store(hn::Add(a11, a12), d, sums[1] + i);
        hn::Store(hn::Add(a11, a22), d, sums[2] + i);
        hn::Store(hn::Sub(a21, a11), d, sums[3] + i);
        hn::Store(hn::Sub(a12, a22), d, sums[4] + i);
    }
}

inline InputRows leftFactor(const StrassenProduct& product, int term)
{
    if (term == 3)
        return product.a;
    if (term == 4)
        return product.a.from(product.bottomRow(), product.inner / 2);
    return {product.sums[std::ptrdiff_t(term < 3 ? term : term - 2) * product.halfRows()], product.sums.stride};
}

/// A chunk of one right factor: `first`, or `first` ± `second`.
struct RightFactor {
    const float* first;
    const float* second; ///< Or null.
    bool subtracts;
    bool isFirstUse = false; ///< Of `first`, which is then in no cache yet.
};

inline RightFactor rightFactor(const StrassenProduct& product, int term, int firstInput, int column)
{
    const float* b11 = product.b[column / panelWidth] + firstInput * panelWidth;
    const float* b12 = b11 + product.b.stride;
    const float* b21 = b11 + product.inner / 2 * panelWidth;
    const float* b22 = b21 + product.b.stride;
    const std::array<RightFactor, strassenTerms> factors{{{b11, nullptr, false, true},
                                                          {b22, nullptr, false, true},
                                                          {b11, b22, false},
                                                          {b12, b22, true, true},
                                                          {b21, b11, true, true},
                                                          {b11, b12, false},
                                                          {b21, b22, false}}};
    return factors[term];
}

/// Makes a vector of a sum beside each of a tile's steps.
template <bool Subtracts>
struct SumVectors {
    const float* first;
    const float* second;
    float* to;

    HWY_INLINE void operator()()
    {
        const Floats d;
        const auto x = hn::Load(d, std::exchange(first, first + lanes));
        const auto y = hn::Load(d, std::exchange(second, second + lanes));
        hn::Store(Subtracts ? hn::Sub(x, y) : hn::Add(x, y), d, std::exchange(to, to + lanes));
    }
};

/// m [rows, panelWidth] (+)= a [rows, depth] chunk. Meanwhile `next` is fetched and, if it is a sum, made in `nextSum`.
/// The sum takes the last whole tiles, as many as a row of a chunk has vectors, and the fetch is spread over the rest.
inline void multiplyTerm(InputRows a, int rows, const float* chunk, int depth, bool adds, float* m,
                         const RightFactor& next, float* nextSum)
{
    const int wholeTiles = rows / tileRows;
    const int firstSumming = next.second ? std::max(0, wholeTiles - tileVectors) : wholeTiles;
    const int fetchedPerStep = divideUp(panelWidth, std::max(1, firstSumming));
    const auto withSum = [&](int piece, const auto& use) HWY_ATTR {
        const int offset = piece * depth * lanes;
        if (next.subtracts)
            use(SumVectors<true>{next.first + offset, next.second + offset, nextSum + offset});
        else
            use(SumVectors<false>{next.first + offset, next.second + offset, nextSum + offset});
    };

    int summed = next.second ? 0 : tileVectors;
    for (int index = 0; index * tileRows < rows; ++index) {
        const int row = index * tileRows;
        float* sums = m + row * panelWidth;
        const Tile tile{a.from(row, 0), 1, chunk, depth, {adds ? sums : nullptr, panelWidth}, {sums, panelWidth}};
        if (next.isFirstUse && index < firstSumming && index * fetchedPerStep < panelWidth) {
            multiplyTileAnd<tileRows, tileVectors>(tile,
                                                   Fetch{next.first + index * fetchedPerStep * depth, fetchedPerStep});
        } else if (index >= firstSumming && index < wholeTiles) {
            withSum(summed++, [&](auto sum) HWY_ATTR { multiplyTileAnd<tileRows, tileVectors>(tile, sum); });
        } else {
            multiplyAnyTile(tile, std::min(tileRows, rows - row), tileVectors);
        }
    }
    while (summed < tileVectors) { // There were too few tiles to do it all.
        withSum(summed++, [&](auto sum) HWY_ATTR {
            for (int i = 0; i < depth; ++i)
                sum();
        });
    }
}

/// Writes the part's rows of one pair of panels of c, in both halves, from the seven products.
inline void combineTerms(const StrassenProduct& product, const ProductPart& part, int column, InputRows terms)
{
    constexpr int rowsAhead = 4;
    const Floats d;
    const float* bias = product.bias + column;
    const float* scale = product.scale ? product.scale + column : nullptr;
    const bool adds = product.adds;
    const auto write = [&](float* c, int i, auto sum) HWY_ATTR {
        sum = hn::Add(sum, hn::LoadU(d, bias + i));
        if (adds)
            sum = hn::MulAdd(sum, scale ? hn::LoadU(d, scale + i) : hn::Set(d, 1), hn::LoadU(d, c + i));
        hn::StoreU(sum, d, c + i);
    };
    for (int row = 0; row < part.rows; ++row) {
        float* top = product.c[part.firstRow + row] + column;
        float* bottom = product.c[product.bottomRow() + part.firstRow + row] + column;
        for (int i = 0; row + rowsAhead < part.rows && i < pairWidth; i += floatsPerLine) {
            prefetch(top + rowsAhead * product.c.stride + i);
            prefetch(bottom + rowsAhead * product.c.stride + i);
        }
        const bool isMiddle = product.bottomRow() + part.firstRow + row < product.halfRows();
        for (int i = 0; i < panelWidth; i += lanes) {
            const auto m = [&](int term) HWY_ATTR { return hn::Load(d, terms[term] + row * panelWidth + i); };
            write(top, i, hn::Add(hn::Add(m(2), m(4)), hn::Sub(m(6), m(1))));
            write(top, panelWidth + i, hn::Add(m(3), m(1)));
            if (isMiddle) // The top half writes the row that is in both.
                continue;
            write(bottom, i, hn::Add(m(0), m(4)));
            write(bottom, panelWidth + i, hn::Add(hn::Sub(m(2), m(0)), hn::Add(m(3), m(5))));
        }
    }
}

inline void multiplyQuarters(const StrassenProduct& product, const ProductPart& part)
{
    struct alignas(64) Buffers {
        float sums[2][StrassenProduct::maximumDepth * panelWidth];
        float terms[strassenTerms * ProductPart::maximumRows * ProductPart::maximumColumns / 2];
    };
    thread_local const auto owned = std::make_unique<Buffers>();
    Buffers& buffers = *owned;

    // A step is one term of one pair, over `depth` inputs. The pairs come innermost, since they share the left factor.
    const int pairs = part.columns / pairWidth;
    const int steps = product.inner / 2 / product.depth * strassenTerms * pairs;
    const auto termOf = [&](int step) { return step / pairs % strassenTerms; };
    const auto inputOf = [&](int step) { return step / pairs / strassenTerms * product.depth; };
    const auto factorOf = [&](int step) {
        if (step == steps)
            return rightFactor(product, 0, 0, part.nextColumn);
        return rightFactor(product, termOf(step), inputOf(step), part.firstColumn + step % pairs * pairWidth);
    };
    const OutputRows terms{buffers.terms, std::ptrdiff_t(part.rows) * panelWidth};
    for (int step = 0; step < steps; ++step) {
        const RightFactor factor = factorOf(step);
        multiplyTerm(leftFactor(product, termOf(step)).from(part.firstRow, inputOf(step)), part.rows,
                     factor.second ? buffers.sums[step % 2] : factor.first, product.depth, inputOf(step) > 0,
                     terms[step % pairs * strassenTerms + termOf(step)], factorOf(step + 1),
                     buffers.sums[(step + 1) % 2]);
    }
    for (int pair = 0; pair < pairs; ++pair)
        combineTerms(product, part, part.firstColumn + pair * pairWidth, {terms[pair * strassenTerms], terms.stride});
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
