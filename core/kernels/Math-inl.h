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
    auto sums = hn::Zero(d);
    int i = 0;
    for (; i + lanes <= count; i += lanes)
        sums = hn::Add(sums, term(d, i));
    float sum = hn::GetLane(hn::SumOfLanes(d, sums));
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

/// Horner's rule, from the highest power down.
template <typename D, typename... Lower>
HWY_INLINE hn::Vec<D> polynomial(D d, hn::Vec<D> x, float highest, Lower... lower)
{
    auto sum = hn::Set(d, highest);
    ((sum = multiplyAdd(sum, x, hn::Set(d, lower))), ...);
    return sum;
}

/// e^x for x <= 0, to float32's precision. Below e^-75 it gives 0, which keeps slow subnormal numbers out of the
/// products that follow.
template <typename D>
HWY_INLINE hn::Vec<D> expOfNegative(D d, hn::Vec<D> x)
{
    // x = n ln 2 + r. Adding 1.5 * 2^23 rounds to a whole number, which then sits in the lowest bits; with 127 more,
    // those bits are the exponent field of 2^n.
    const auto shift = hn::Set(d, 12582912.0F + 127);
    const auto shifted = hn::MulAdd(x, hn::Set(d, 1.44269504F), shift);
    const auto n = hn::Sub(shifted, shift);
    const auto power = hn::BitCast(d, hn::ShiftLeft<23>(hn::BitCast(hn::RebindToUnsigned<D>(), shifted)));
    // ln 2 comes in two parts, the first so short that its product with n is exact.
    const auto r = hn::MulAdd(n, hn::Set(d, 2.12194440e-4F), hn::MulAdd(n, hn::Set(d, -0.693359375F), x));
    const auto series = polynomial(d, r, 1.0F / 5040, 1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F);
    return hn::IfThenZeroElse(hn::Lt(x, hn::Set(d, -75)), hn::Mul(series, power));
}

/// 1 / (1 + e^-x)
template <typename D>
HWY_INLINE hn::Vec<D> sigmoid(D d, hn::Vec<D> x)
{
    const auto one = hn::Set(d, 1);
    const auto small = expOfNegative(d, hn::Neg(hn::Abs(x)));
    return hn::Div(hn::IfThenElse(hn::Lt(x, hn::Zero(d)), small, one), hn::Add(one, small));
}

/// Φ(x) = (1 + erf(x / √2)) / 2, to float32's precision.
template <typename D>
HWY_INLINE hn::Vec<D> normalDistribution(D d, hn::Vec<D> x)
{
    // A minimax fit of ln(2 Φ(-t)) / t on [0, 6], weighted by its effect on t Φ(-t). Past 6, Φ(-t) is under 1e-9.
    const auto t = hn::Abs(x);
    const auto fit = polynomial(d, t, -1.18891467e-06F, 1.85385688e-05F, -9.03248074e-05F, -0.000180565854F,
                                0.00499603665F, -0.036447335F, -0.318282783F, -0.797886729F);
    const auto tail =
        hn::IfThenZeroElse(hn::Gt(t, hn::Set(d, 6)), hn::Mul(hn::Set(d, 0.5F), expOfNegative(d, hn::Mul(fit, t))));
    return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), tail, hn::Sub(hn::Set(d, 1), tail));
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
