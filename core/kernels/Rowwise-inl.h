// LayerNorm, softmax and the activations, compiled once for each instruction set by KernelSet.cpp.

#if defined(VITRINE_ROWWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_ROWWISE_INL_H
#undef VITRINE_ROWWISE_INL_H
#else
#define VITRINE_ROWWISE_INL_H
#endif

#include "core/kernels/Math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

/// (x - mean) * scale has a mean of 0 and a variance of 1.
struct Standardisation {
    float mean;
    float scale;

    template <typename D>
    HWY_INLINE hn::Vec<D> apply(D d, const float* x) const
    {
        return hn::Mul(hn::Sub(hn::LoadU(d, x), hn::Set(d, mean)), hn::Set(d, scale));
    }
};

HWY_INLINE Standardisation standardisationOf(const float* x, int count, float epsilon)
{
    const float mean = sumOver(count, [&](auto d, int i) HWY_ATTR { return hn::LoadU(d, x + i); }) / float(count);
    const float squares = sumOver(count, [&](auto d, int i) HWY_ATTR {
        const auto centred = hn::Sub(hn::LoadU(d, x + i), hn::Set(d, mean));
        return hn::Mul(centred, centred);
    });
    return {mean, 1 / std::sqrt(squares / float(count) + epsilon)};
}

HWY_FLATTEN inline void normalize(const float* x, int count, const float* gain, const float* bias, float epsilon,
                                  float* y)
{
    const Standardisation unit = standardisationOf(x, count, epsilon);
    forEachVector(count, [=](auto d, int i) HWY_ATTR {
        hn::StoreU(hn::MulAdd(unit.apply(d, x + i), hn::LoadU(d, gain + i), hn::LoadU(d, bias + i)), d, y + i);
    });
}

HWY_FLATTEN inline void normalizeBackward(const float* x, const float* dy, int count, const float* gain, float epsilon,
                                          float* dx, float* dGain)
{
    const Standardisation unit = standardisationOf(x, count, epsilon);
    const auto du = [=](auto d, int i) HWY_ATTR { return hn::Mul(hn::LoadU(d, dy + i), hn::LoadU(d, gain + i)); };
    const float mean = sumOver(count, du) / float(count);
    const float along =
        sumOver(count, [=](auto d, int i) HWY_ATTR { return hn::Mul(du(d, i), unit.apply(d, x + i)); }) / float(count);
    forEachVector(count, [=](auto d, int i) HWY_ATTR {
        const auto u = unit.apply(d, x + i);
        const auto across = hn::NegMulAdd(u, hn::Set(d, along), hn::Sub(du(d, i), hn::Set(d, mean)));
        hn::StoreU(hn::MulAdd(across, hn::Set(d, unit.scale), hn::LoadU(d, dx + i)), d, dx + i);
        if (dGain)
            hn::StoreU(hn::MulAdd(u, hn::LoadU(d, dy + i), hn::LoadU(d, dGain + i)), d, dGain + i);
    });
}

inline float largestOf(const float* x, int count)
{
    if (count < lanes)
        return *std::max_element(x, x + count);
    const Floats d;
    auto even = hn::LoadU(d, x + count - lanes);
    auto odd = hn::LoadU(d, x + std::max(0, count - 2 * lanes));
    for (int i = 0; i + 2 * lanes <= count; i += 2 * lanes) {
        even = hn::Max(even, hn::LoadU(d, x + i));
        odd = hn::Max(odd, hn::LoadU(d, x + i + lanes));
    }
    return hn::GetLane(hn::MaxOfLanes(d, hn::Max(even, odd)));
}

HWY_FLATTEN inline SoftmaxTotals softmax(float* x, int count, float scale)
{
    const float largest = largestOf(x, count);
    const float sum = sumOver(count, [=](auto d, int i) HWY_ATTR {
        const auto below = hn::Sub(hn::LoadU(d, x + i), hn::Set(d, largest));
        const auto weight = expOfNegative(d, hn::Mul(below, hn::Set(d, scale)));
        hn::StoreU(weight, d, x + i);
        return weight;
    });
    const float reciprocal = 1 / sum;
    forEachVector(count, [=](auto d, int i)
                             HWY_ATTR { hn::StoreU(hn::Mul(hn::LoadU(d, x + i), hn::Set(d, reciprocal)), d, x + i); });
    return {largest, reciprocal};
}

HWY_FLATTEN inline void softmaxBackward(const float* y, int count, float scale, float* gradient)
{
    const float mean = sumOver(
        count, [=](auto d, int i) HWY_ATTR { return hn::Mul(hn::LoadU(d, y + i), hn::LoadU(d, gradient + i)); });
    forEachVector(count, [=](auto d, int i) HWY_ATTR {
        const auto centred = hn::Sub(hn::LoadU(d, gradient + i), hn::Set(d, mean));
        hn::StoreU(hn::Mul(centred, hn::Mul(hn::LoadU(d, y + i), hn::Set(d, scale))), d, gradient + i);
    });
}

// Every activation is x g(x), for a gate g that rises from 0 to 1.

struct NormalGate {
    template <typename D>
    HWY_INLINE hn::Vec<D> value(D d, hn::Vec<D> x) const
    {
        const auto one = hn::Set(d, 1);
        const auto tail = normalTail(d, tailStart(d, x), one);
        return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), tail, hn::Sub(one, tail));
    }

    template <typename D>
    HWY_INLINE hn::Vec<D> slope(D d, hn::Vec<D> x, hn::Vec<D> /*gate*/) const
    {
        return hn::Mul(hn::Set(d, 0.398942280F), expOfNegative(d, hn::Mul(hn::Mul(x, x), hn::Set(d, -0.5F))));
    }
};

/// sigmoid(linear x + cubic x³)
struct SigmoidGate {
    float linear;
    float cubic;

    template <typename D>
    HWY_INLINE hn::Vec<D> value(D d, hn::Vec<D> x) const
    {
        return sigmoid(d, hn::Mul(x, polynomial(d, hn::Mul(x, x), linear, cubic)));
    }

    template <typename D>
    HWY_INLINE hn::Vec<D> slope(D d, hn::Vec<D> x, hn::Vec<D> gate) const
    {
        return hn::Mul(hn::NegMulAdd(gate, gate, gate), polynomial(d, hn::Mul(x, x), linear, 3 * cubic));
    }
};

struct StepGate {
    template <typename D>
    HWY_INLINE hn::Vec<D> value(D d, hn::Vec<D> x) const
    {
        return hn::IfThenElseZero(hn::Gt(x, hn::Zero(d)), hn::Set(d, 1));
    }

    template <typename D>
    HWY_INLINE hn::Vec<D> slope(D d, hn::Vec<D> /*x*/, hn::Vec<D> /*gate*/) const
    {
        return hn::Zero(d);
    }
};

template <typename D, typename Gate>
HWY_INLINE hn::Vec<D> gated(D d, hn::Vec<D> x, Gate gate)
{
    return hn::Mul(x, gate.value(d, x));
}

/// x Φ(x) = max(x, 0) - |x| Φ(-|x|), which takes fewer steps.
template <typename D>
HWY_INLINE hn::Vec<D> gated(D d, hn::Vec<D> x, NormalGate /*gate*/)
{
    const auto t = tailStart(d, x);
    return hn::Sub(hn::Max(hn::Zero(d), x), normalTail(d, t, t));
}

template <typename Work>
HWY_INLINE void withGate(Activation activation, const Work& work)
{
    constexpr float tanhScale = 1.59576912F; // 2 √(2 / π), since (1 + tanh u) / 2 = sigmoid(2u)
    switch (activation) {
    case Activation::Gelu: return work(NormalGate());
    case Activation::GeluTanh: return work(SigmoidGate{tanhScale, tanhScale * 0.044715F});
    case Activation::QuickGelu: return work(SigmoidGate{1.702F, 0});
    case Activation::Silu: return work(SigmoidGate{1, 0});
    case Activation::Relu: return work(StepGate());
    }
}

HWY_FLATTEN inline void activate(Activation activation, const float* x, int count, float* y)
{
    withGate(activation, [=](auto gate) HWY_ATTR {
        forEachVector(count,
                      [=](auto d, int i) HWY_ATTR { hn::StoreU(gated(d, hn::LoadU(d, x + i), gate), d, y + i); });
    });
}

HWY_FLATTEN inline void multiplyBySlope(Activation activation, const float* x, int count, float* y)
{
    withGate(activation, [=](auto gate) HWY_ATTR {
        forEachVector(count, [=](auto d, int i) HWY_ATTR {
            const auto input = hn::LoadU(d, x + i);
            const auto value = gate.value(d, input);
            const auto slope = hn::MulAdd(input, gate.slope(d, input, value), value); // (x g)' = x g' + g
            hn::StoreU(hn::Mul(hn::LoadU(d, y + i), slope), d, y + i);
        });
    });
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
