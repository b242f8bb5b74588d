#include "core/base/Memory.h"

#include "core/base/ControlGroups.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <limits>
#include <sstream>

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace vitrine {
namespace {

constexpr std::size_t unknownMemory = std::numeric_limits<std::size_t>::max();

[[maybe_unused]] std::size_t machineMemory()
{
#ifdef _WIN32
    MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
    return GlobalMemoryStatusEx(&status) ? std::size_t(status.ullAvailPhys) : unknownMemory;
#else
    std::ifstream file("/proc/meminfo");
    for (std::string word; word != "MemAvailable:" && file >> word;) {
    }
    if (std::size_t kilobytes = 0; file >> kilobytes)
        return kilobytes * 1024;
    const long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? std::size_t(pages) * std::size_t(sysconf(_SC_PAGESIZE)) : unknownMemory;
#endif
}

std::string memoryInWords(std::size_t bytes)
{
    std::ostringstream text;
    text << std::fixed;
    if (bytes < 1'000'000'000)
        text << std::setprecision(0) << double(bytes) / 1e6 << " MB";
    else
        text << std::setprecision(1) << double(bytes) / 1e9 << " GB";
    return text.str();
}

} // namespace

std::size_t availableMemory()
{
#ifdef __wasm__ // A browser does not say, and an allocation that it refuses throws.
    return unknownMemory;
#else
    return std::min(machineMemory(), controlGroupMemory().value_or(unknownMemory));
#endif
}

void requireMemory(std::size_t bytes, const std::string& subject, const std::string& remedy)
{
    const std::size_t available = availableMemory();
    if (bytes > available)
        throw NotEnoughMemory(
            Error::Code::Limit, subject,
            "It needs " + memoryInWords(bytes) + " of memory, and " + memoryInWords(available) + " is free.", remedy);
}

void releaseFreeMemory()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

} // namespace vitrine
