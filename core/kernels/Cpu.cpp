#include "core/kernels/Cpu.h"

#include "core/base/Error.h"
#include "core/base/Parallel.h"
#include "core/kernels/KernelSet.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>

namespace vitrine {
namespace {

const KernelSet& kernelsNamed(const std::string& target)
{
    std::string names;
    for (const KernelSet& set : kernelSets()) {
        if (target == set.name)
            return set;
        names += (names.empty() ? "" : ", ") + std::string(set.name);
    }
    throw Error(Error::Code::Usage, "VITRINE_CPU_TARGET", "This CPU has no instruction set \"" + target + "\".",
                "Choose one of " + names + ".");
}

std::atomic<const KernelSet*>& chosenKernels()
{
    static std::atomic<const KernelSet*> chosen = [] {
        const char* wanted = std::getenv("VITRINE_CPU_TARGET");
        return wanted && *wanted ? &kernelsNamed(wanted) : &kernelSets().front();
    }();
    return chosen;
}

} // namespace

const KernelSet& currentKernels()
{
    return *chosenKernels();
}

std::string cpuTarget()
{
    return currentKernels().name;
}

std::vector<std::string> cpuTargets()
{
    std::vector<std::string> names;
    for (const KernelSet& set : kernelSets())
        names.emplace_back(set.name);
    return names;
}

void setCpuTarget(const std::string& target)
{
    chosenKernels() = &kernelsNamed(target);
}

double measurePeakGflops()
{
    // The best of many trials of about 2 ms: anything else that runs can only slow one down.
    constexpr int trials = 50;
    constexpr int rounds = 1'000'000;
    const KernelSet& kernels = currentKernels();
    std::vector<double> flops(threadCount());
    double best = 0;
    for (int trial = 0; trial < trials; ++trial) {
        const auto start = std::chrono::steady_clock::now();
        parallelFor(int(flops.size()), [&](int thread) { flops[thread] = kernels.spin(rounds); });
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
        best = std::max(best, flops.front() * double(flops.size()) / time.count() / 1e9);
    }
    return best;
}

} // namespace vitrine
