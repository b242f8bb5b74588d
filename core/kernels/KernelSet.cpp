// Highway includes this file again for each instruction set.

// A register tile needs vectors whose size is known when compiling, which rules out SVE and RISC-V.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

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

#include "core/kernels/Product-inl.h"
#include "core/kernels/Rowwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

void describeKernels(KernelSet* set)
{
    *set = {hwy::TargetName(HWY_TARGET),
            tileRows,
            panelWidth,
            multiplyPart,
            transpose,
            normalize,
            softmax,
            activate,
            multiplyBySlope,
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
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets())
            if (const auto describe = describers[std::countr_zero(std::uint64_t(target))])
                describe(&found.emplace_back());
        return found;
    }();
    return sets;
}

} // namespace vitrine
#endif
