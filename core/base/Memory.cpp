#include "core/base/Memory.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <limits>
#include <sstream>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace vitrine {
namespace {

constexpr std::size_t unknownMemory = std::numeric_limits<std::size_t>::max();

/// The number after `key` in a file of "key number" lines, or the file's first word if there is no key.
std::size_t systemFigure(const char* path, const std::string& key = {})
{
    std::ifstream file(path);
    for (std::string word; !key.empty() && word != key && file >> word;) {
    }
    std::size_t figure = 0;
    return file >> figure ? figure : unknownMemory;
}

std::size_t machineMemory()
{
    if (const std::size_t kilobytes = systemFigure("/proc/meminfo", "MemAvailable:"); kilobytes != unknownMemory)
        return kilobytes * 1024;
#ifdef _SC_PHYS_PAGES
    if (const long pages = sysconf(_SC_PHYS_PAGES); pages > 0)
        return std::size_t(pages) * std::size_t(sysconf(_SC_PAGESIZE));
#endif
    return unknownMemory;
}

/// What a container's limit leaves. Cached files do not count as used, since they give way.
std::size_t containerMemory()
{
    const std::size_t limit = systemFigure("/sys/fs/cgroup/memory.max");
    const std::size_t used = systemFigure("/sys/fs/cgroup/memory.stat", "anon");
    return limit == unknownMemory || used == unknownMemory ? limit : limit - std::min(limit, used);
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
    return std::min(machineMemory(), containerMemory());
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
