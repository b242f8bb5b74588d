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

#if HWY_ONCE
namespace vitrine {

HWY_EXPORT(describeKernels);

const std::vector<KernelSet>& kernelSets()
{
    static const std::vector<KernelSet> sets = [] {
        std::vector<KernelSet> found;
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            HWY_DYNAMIC_DISPATCH(describeKernels)(&found.emplace_back());
        }
        hwy::SetSupportedTargetsForTest(0);
        return found;
    }();
    return sets;
}

} // namespace vitrine
#endif
