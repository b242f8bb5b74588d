// Vector loops and functions, compiled once for each instruction set by KernelSet.cpp.

#if defined(VITRINE_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_MATH_INL_H
#undef VITRINE_MATH_INL_H
#else
#define VITRINE_MATH_INL_H
#endif

#include "core/kernels/KernelSet.h"

#include <hwy/highway.h>

// Arrays of vectors live in registers only if every loop over them is unrolled, whatever the optimisation level.
#ifdef __GNUC__
#define VITRINE_UNROLL(count) HWY_PRAGMA(GCC unroll count)
#else
#define VITRINE_UNROLL(count)
#endif

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using OneFloat = hn::CappedTag<float, 1>;
constexpr int lanes = int(hn::MaxLanes(Floats()));

/// Calls step(d, i) over 0 ... count - 1: whole vectors first, then the rest one lane at a time.
template <typename Step>
HWY_INLINE void forEachVector(int count, const Step& step)
{
    int i = 0;
    VITRINE_UNROLL(2)
    for (; i + lanes <= count; i += lanes)
        step(Floats(), i);
    for (; i < count; ++i)
        step(OneFloat(), i);
}

/// The sum of the vectors term(d, i), over the same steps.
template <typename Term>
HWY_INLINE float sumOver(int count, const Term& term)
{
    const Floats d;
    auto even = hn::Zero(d);
    auto odd = hn::Zero(d);
    int i = 0;
    // AVX2 keeps the same sixteen sums as AVX-512, and so rounds as it does.
    for (; lanes < 16 && i + 2 * lanes <= count; i += 2 * lanes) {
        even = hn::Add(even, term(d, i));
        odd = hn::Add(odd, term(d, i + lanes));
    }
    for (; i + lanes <= count; i += lanes)
        even = hn::Add(even, term(d, i));
    float sum = hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
    for (; i < count; ++i)
        sum += hn::GetLane(term(OneFloat(), i));
    return sum;
}

/// a * b + c. Highway 1.0 does not know the fused form that some browsers have.
template <typename V>
HWY_INLINE V multiplyAdd(V a, V b, V c)
{
#ifdef __wasm_relaxed_simd__
    return V{__builtin_wasm_relaxed_madd_f32x4(a.raw, b.raw, c.raw)};
#else
    return hn::MulAdd(a, b, c);
#endif
}

/// c[0] + c[1] x + c[2] x² ..., by Estrin's scheme. Its chain of dependent steps is half as long as that of Horner's
/// rule, and that chain is what a loop of exponentials waits for.
template <typename D, std::size_t Count>
HWY_INLINE hn::Vec<D> polynomial(D d, hn::Vec<D> x, const hn::Vec<D> (&c)[Count])
{
    if constexpr (Count == 1) {
        return c[0];
    } else {
        hn::Vec<D> pairs[(Count + 1) / 2];
        VITRINE_UNROLL(4)
        for (std::size_t i = 0; i < Count; i += 2)
            pairs[i / 2] = i + 1 < Count ? multiplyAdd(c[i + 1], x, c[i]) : c[i];
        return polynomial(d, hn::Mul(x, x), pairs);
    }
}

template <typename D, typename... Higher>
HWY_INLINE hn::Vec<D> polynomial(D d, hn::Vec<D> x, float constant, Higher... higher)
{
    const hn::Vec<D> coefficients[] = {hn::Set(d, constant), hn::Set(d, higher)...};
    return polynomial(d, x, coefficients);
}

/// Adding 1.5 * 2^23 rounds a float to a whole number n, which then sits in the lowest bits. With 127 more, those bits
/// are the exponent field of 2^n.
constexpr float powerShift = 12582912.0F + 127;

/// 2^n, from n + powerShift.
template <typename D>
HWY_INLINE hn::Vec<D> powerOfTwo(D d, hn::Vec<D> shifted)
{
    return hn::BitCast(d, hn::ShiftLeft<23>(hn::BitCast(hn::RebindToUnsigned<D>(), shifted)));
}

/// e^x for x <= 0, to float32's precision. Below e^-75 it gives 0, which keeps slow subnormal numbers out of the
/// products that follow.
template <typename D>
HWY_INLINE hn::Vec<D> expOfNegative(D d, hn::Vec<D> x)
{
    // x = n ln 2 + r
    const auto shift = hn::Set(d, powerShift);
    const auto shifted = hn::MulAdd(x, hn::Set(d, 1.44269504F), shift);
    const auto n = hn::Sub(shifted, shift);
    const auto power = powerOfTwo(d, shifted);
    // ln 2 comes in two parts, the first so short that its product with n is exact.
    const auto r = hn::MulAdd(n, hn::Set(d, 2.12194440e-4F), hn::MulAdd(n, hn::Set(d, -0.693359375F), x));
    // The polynomial is a minimax fit of (e^r - 1 - r) / r².
    const auto rest = polynomial(d, r, 0.49999994F, 0.166665211F, 0.041668389F, 0.00836871658F, 0.00138145988F);
    const auto result = multiplyAdd(multiplyAdd(rest, hn::Mul(r, r), r), power, power);
    return hn::IfThenZeroElse(hn::Lt(x, hn::Set(d, -75)), result);
}

/// 1 / (1 + e^-x)
template <typename D>
HWY_INLINE hn::Vec<D> sigmoid(D d, hn::Vec<D> x)
{
    const auto one = hn::Set(d, 1);
    const auto small = expOfNegative(d, hn::Neg(hn::Abs(x)));
    return hn::Div(hn::IfThenElse(hn::Lt(x, hn::Zero(d)), small, one), hn::Add(one, small));
}

/// |x|, but at most 6, past which the normal distribution's tail is under 1e-9.
template <typename D>
HWY_INLINE hn::Vec<D> tailStart(D d, hn::Vec<D> x)
{
    return hn::Min(hn::Set(d, 6), hn::Abs(x));
}

/// factor Φ(-t) for t in [0, 6], to float32's precision, where Φ(x) = (1 + erf(x / √2)) / 2.
template <typename D>
HWY_INLINE hn::Vec<D> normalTail(D d, hn::Vec<D> t, hn::Vec<D> factor)
{
    // Φ(-t) = 2^(t fit) / 2. The fit is minimax, weighted by its effect on Φ(-t) and on t Φ(-t).
    const auto fit = polynomial(d, t, -1.151106F, -0.459198266F, -0.0525336228F, 0.00712687615F, -0.000191711282F,
                                -0.000161290896F, 3.37372439e-05F, -2.33490459e-06F);
    // t fit = n + r, and the last polynomial is a minimax fit of 2^r.
    const auto shift = hn::Set(d, powerShift - 1);
    const auto shifted = multiplyAdd(t, fit, shift);
    const auto r = multiplyAdd(t, fit, hn::Sub(shift, shifted));
    return hn::Mul(hn::Mul(factor, powerOfTwo(d, shifted)),
                   polynomial(d, r, 1.0F, 0.693147182F, 0.240226477F, 0.0555033237F, 0.00961843692F, 0.0013398875F,
                              0.00015353362F));
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
