#pragma once

// The limits that a container, a batch system or systemd sets on Linux, through cgroup v1 or v2. Those of the process's
// own group and of every group above it apply. `system` is the folder that holds proc and sys.

#include <cstddef>
#include <optional>
#include <string>

namespace vitrine {

/// The bytes that the tightest memory limit leaves. Cached files do not count as used, since they give way.
std::optional<std::size_t> controlGroupMemory(const std::string& system = {});

/// The tightest CPU quota, rounded up to whole cores.
std::optional<int> controlGroupCores(const std::string& system = {});

} // namespace vitrine
