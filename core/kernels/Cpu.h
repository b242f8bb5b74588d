#pragma once

#include <string>
#include <vector>

namespace vitrine {

/// The instruction set that the kernels use, such as "AVX2": the best that this CPU has, unless the environment
/// variable VITRINE_CPU_TARGET names another.
std::string cpuTarget();
/// Every instruction set that this build has and this CPU can run, best first.
std::vector<std::string> cpuTargets();
/// Switches to one of cpuTargets(). Not to be called while kernels run.
void setCpuTarget(const std::string& target);

/// Measures the most float32 GFLOP/s that multiply-adds on registers reach, on threadCount() threads.
double measurePeakGflops();

} // namespace vitrine
