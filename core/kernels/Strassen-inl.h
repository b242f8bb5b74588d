// One level of Strassen's method (1969) in Winograd's form, compiled once for each instruction set by KernelSet.cpp.
//
// With a, b and c each cut in four, seven products take the place of eight:
//
//     s1 = a21 + a22     t1 = b12 - b11     u = a11 b11          c11 = u + a12 b21
//     s2 = s1 - a11      t2 = b22 - t1      u += s2 t2
//     s3 = a11 - a21     t3 = b22 - b12     v = u + s3 t3        c21 = v + a22 t4
//     s4 = a12 - s2      t4 = b21 - t2      u += s1 t1           c22 = v + s1 t1       c12 = u + s4 b22
//
// Each product adds to an earlier one as its tiles are stored, so no pass has to combine them. The top half of a and c
// is their odd rows, and the bottom half their even rows. The left and right halves of b and c are the two panels of
// each pair. The seven left factors are packed once, beforehand. The differences t would take memory to store, so the
// tiles make them as their side job.

#if defined(VITRINE_STRASSEN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_STRASSEN_INL_H
#undef VITRINE_STRASSEN_INL_H
#else
#define VITRINE_STRASSEN_INL_H
#endif

#include "core/kernels/Product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

constexpr int pairWidth = 2 * panelWidth;
static_assert(ProductPart::maximumColumns % pairWidth == 0);

enum LeftFactor { A11, A12, S2, S3, A22, S1, S4 };
static_assert(S4 + 1 == StrassenProduct::factorCount);

/// [halfRows, depth], contiguous: one left factor, from input `first` of each half on.
HWY_INLINE OutputRows leftFactor(const StrassenProduct& product, LeftFactor factor, int first)
{
    const std::ptrdiff_t index = first / product.depth * StrassenProduct::factorCount + factor;
    return {product.factors + index * product.halfRows() * product.depth, product.depth};
}

inline void packLeftFactors(const StrassenProduct& product, int pair)
{
    const Floats d;
    const int half = product.inner / 2;
    const int depth = product.depth;
    const bool hasTop = 2 * pair + 1 < product.rows; // A missing row counts as zeros.
    for (int first = 0; first < half; first += depth) {
        const float* bottom = product.a[2 * pair] + first;
        const float* top = bottom + product.a.stride;
        const OutputRows to{leftFactor(product, A11, first)[pair], std::ptrdiff_t(product.halfRows()) * depth};
        for (int i = 0; i < depth; i += lanes) {
            const auto a11 = hasTop ? hn::LoadU(d, top + i) : hn::Zero(d);
            const auto a12 = hasTop ? hn::LoadU(d, top + half + i) : hn::Zero(d);
            const auto a21 = hn::LoadU(d, bottom + i);
            const auto a22 = hn::LoadU(d, bottom + half + i);
            const auto s1 = hn::Add(a21, a22);
            const auto s2 = hn::Sub(s1, a11);
            hn::Store(a11, d, to[A11] + i);
            hn::Store(a12, d, to[A12] + i);
            hn::Store(a22, d, to[A22] + i);
            hn::Store(s1, d, to[S1] + i);
            hn::Store(s2, d, to[S2] + i);
            hn::Store(hn::Sub(a11, a21), d, to[S3] + i);
            hn::Store(hn::Sub(a12, s2), d, to[S4] + i);
        }
    }
}

/// Makes the chunk to = x - y, a vector beside each step. That takes as many tiles as a chunk's row has vectors.
struct Subtract : DoNothing {
    const float* x = nullptr;
    const float* y = nullptr;
    float* to = nullptr;

    HWY_INLINE void step()
    {
        const Floats d;
        const auto difference =
            hn::Sub(hn::Load(d, std::exchange(x, x + lanes)), hn::Load(d, std::exchange(y, y + lanes)));
        hn::Store(difference, d, std::exchange(to, to + lanes));
    }
};

/// Beside another job, each tile fetches the contiguous rows that the next one reads.
template <typename Job>
struct AndFetchBelow : Job {
    const float* below;

    HWY_INLINE void step()
    {
        Job::step();
        prefetch(std::exchange(below, below + tileRows));
    }
};

/// Computes one of the seven products. Its tiles make a difference, if `subtract` has one, and fetch a chunk, if
/// `wanted` is one.
inline void multiplyTerm(const Strip& strip, int rows, Subtract subtract, const float* wanted)
{
    StripWalk walk(strip, rows);
    const auto advance = [&](int tiles, auto job) HWY_ATTR {
        walk.advance(tiles, AndFetchBelow<decltype(job)>{job, strip.a[walk.row() + tileRows]});
    };
    const int subtracting = subtract.to && walk.freeTiles() >= tileVectors ? tileVectors : 0;
    if (wanted) {
        const auto [tiles, fetch] =
            fetchOver(walk.freeTiles() - subtracting, strip.depth, wanted, strip.depth * panelWidth);
        advance(tiles, fetch);
    }
    advance(walk.freeTiles() - subtracting, DoNothing());
    advance(subtracting, subtract);
    walk.finish([&](int row, int height, int count) HWY_ATTR {
        static constexpr auto heights =
            tilesOfEveryHeight<tileVectors, AndFetchBelow<DoNothing>>(std::make_integer_sequence<int, tileRows>());
        heights[height - 1](strip, row, count, {{}, strip.a[row + height]});
    });
    for (int i = 0; subtract.to && subtracting == 0 && i < strip.depth * tileVectors; ++i)
        subtract.step();
}

/// One chunk of each of b's quarters.
struct QuarterChunks {
    const float* b11;
    const float* b12;
    const float* b21;
    const float* b22;

    HWY_INLINE QuarterChunks(const StrassenProduct& product, int first, int column)
        : b11(panelRows(product, first, column)), b12(b11 + product.b.stride),
          b21(b11 + product.inner / 2 * panelWidth), b22(b21 + product.b.stride)
    {
    }
};

/// Adds to one pair of panels of the part what product.depth inputs of each half give, from input `first` on.
inline void multiplyPair(const StrassenProduct& product, const ProductPart& part, int first, int column,
                         const QuarterChunks& next)
{
    struct alignas(64) Buffers {
        float t[4][Product::maximumDepth * panelWidth];
        float u[ProductPart::maximumRows * panelWidth];
        float v[ProductPart::maximumRows * panelWidth];
    };
    thread_local const auto buffers = std::make_unique<Buffers>();
    auto& [t, u, v] = *buffers;
    auto& [t1, t2, t3, t4] = t;
    const auto [b11, b12, b21, b22] = QuarterChunks(product, first, column);

    const int bottomRows = part.rows;
    const int topRows = std::min(part.rows, product.rows / 2 - part.firstRow);
    const auto a = [&](LeftFactor factor) HWY_ATTR {
        return InputRows{leftFactor(product, factor, first)[part.firstRow], product.depth};
    };
    const auto c = [&](int half, int side, const float* addend) HWY_ATTR {
        Target target = targetIn(product, 2 * part.firstRow + 2 - half, column + (side - 1) * panelWidth);
        target.to.stride *= 2;
        target.addend = {addend, panelWidth};
        if (first > 0) {
            target.bias = zeros.data();
            target.scale = target.scale ? target.scale : ones.data();
        }
        return target;
    };
    const Target addToU{{u, panelWidth}, {u, panelWidth}};
    const int depth = product.depth;

    std::fill(u + topRows * panelWidth, u + bottomRows * panelWidth, 0.0F);
    multiplyTerm({a(A11), 1, b11, depth, {{u, panelWidth}}}, topRows, {{}, b12, b11, t1}, nullptr);
    multiplyTerm({a(A12), 1, b21, depth, c(1, 1, u)}, topRows, {{}, b22, t1, t2}, nullptr);
    multiplyTerm({a(S2), 1, t2, depth, addToU}, bottomRows, {{}, b22, b12, t3}, nullptr);
    multiplyTerm({a(S3), 1, t3, depth, {{v, panelWidth}, {u, panelWidth}}}, bottomRows, {{}, b21, t2, t4}, next.b21);
    multiplyTerm({a(A22), 1, t4, depth, c(2, 1, v)}, bottomRows, {}, next.b22);
    multiplyTerm({a(S1), 1, t1, depth, c(2, 2, v), &addToU}, bottomRows, {}, next.b12);
    multiplyTerm({a(S4), 1, b22, depth, c(1, 2, u)}, topRows, {}, next.b11);
}

inline void multiplyQuarters(const StrassenProduct& product, const ProductPart& part)
{
    const int pairs = part.columns / pairWidth;
    const int steps = product.inner / 2 / product.depth * pairs;
    const auto firstOf = [&](int step) { return step % steps / pairs * product.depth; };
    const auto columnOf = [&](int step) {
        return step < steps ? part.firstColumn + step % pairs * pairWidth : part.nextColumn;
    };
    for (int step = 0; step < steps; ++step)
        multiplyPair(product, part, firstOf(step), columnOf(step), {product, firstOf(step + 1), columnOf(step + 1)});
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
