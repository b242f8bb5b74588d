// Highway includes this file again for each instruction set.

#ifndef VITRINE_SKIPPED_TARGETS
#define VITRINE_SKIPPED_TARGETS 0
#endif
// Each target is a bit, and a newer one is a lower bit. Those after AVX-512 and NEON add nothing for floats, and a
// register tile needs vectors whose size is known when compiling, which rules out SVE and RISC-V.
#define HWY_DISABLED_TARGETS                                                                                           \
    ((HWY_AVX3 - 1) | (HWY_NEON - (2LL << HWY_HIGHEST_TARGET_BIT_X86)) | HWY_RVV | VITRINE_SKIPPED_TARGETS)

#include "core/kernels/KernelSet.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/KernelSet.cpp"
#include <hwy/foreach_target.h> // Must come before highway.h.

#include <bit>
#include <hwy/highway.h>

#include "core/kernels/Doubles-inl.h"
#include "core/kernels/Product-inl.h"
#include "core/kernels/Rowwise-inl.h"
#include "core/kernels/Strassen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

void describeKernels(KernelSet* set)
{
    *set = {hwy::TargetName(HWY_TARGET),
            tileRows,
            panelWidth,
            multiplyPart,
            multiplyInDoubles,
            multiplyBand,
            packLeftFactors,
            multiplyQuarters,
            transpose,
            normalize,
            softmax,
            activate,
            multiplyBySlope,
            normalizeBackward,
            softmaxBackward,
            spin};
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

// Highway's dispatch reaches only the best target, unless its state is changed for the whole process.
template <>
inline constexpr void (*vitrine::kernelDescriber<HWY_TARGET>)(vitrine::KernelSet*) =
    vitrine::HWY_NAMESPACE::describeKernels;

#if HWY_ONCE
namespace vitrine {
namespace {

/// By the number of the target's bit.
template <int... Bits>
constexpr auto kernelDescribers(std::integer_sequence<int, Bits...>)
{
    return std::array{kernelDescriber<std::int64_t(1) << Bits>...};
}

} // namespace

const std::vector<KernelSet>& kernelSets()
{
    static const std::vector<KernelSet> sets = [] {
        std::vector<KernelSet> found;
        constexpr auto describers = kernelDescribers(std::make_integer_sequence<int, 63>());
#if HWY_ARCH_WASM // A module has one target, so it needs none of Highway's library.
        const std::array<std::int64_t, 1> targets{HWY_STATIC_TARGET};
#else
        const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
#endif
        for (const std::int64_t target : targets)
            if (const auto describe = describers[std::countr_zero(std::uint64_t(target))])
                describe(&found.emplace_back());
        return found;
    }();
    return sets;
}

} // namespace vitrine
#endif
