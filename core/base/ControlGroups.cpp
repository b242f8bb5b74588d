#include "core/base/ControlGroups.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <vector>

namespace vitrine {
namespace {

/// The number after the word `key`, or the file's first word if there is no key. "max" and -1 mean no limit.
std::optional<std::int64_t> groupFigure(const std::string& path, const std::string& key = {})
{
    std::ifstream file(path);
    for (std::string word; !key.empty() && word != key && file >> word;) {
    }
    std::int64_t figure = 0;
    return file >> figure && figure >= 0 ? std::optional(figure) : std::nullopt;
}

bool listsController(const std::string& list, const std::string& controller)
{
    return ("," + list + ",").find("," + controller + ",") != std::string::npos;
}

/// The process's group in the v1 hierarchy of `controller`, or in the v2 hierarchy if that is empty.
std::optional<std::string> ownGroup(const std::string& system, const std::string& controller)
{
    std::ifstream file(system + "/proc/self/cgroup");
    for (std::string id, controllers, group;
         std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, group);) {
        if (listsController(controllers, controller))
            return group == "/" ? "" : group;
    }
    return std::nullopt;
}

/// The folders of that group and of those above it, as far up as they are mounted.
std::vector<std::string> groupFolders(const std::string& system, const std::string& controller)
{
    std::vector<std::string> folders;
    const std::optional<std::string> group = ownGroup(system, controller);
    std::ifstream mounts(system + "/proc/self/mountinfo");
    for (std::string line; group && std::getline(mounts, line);) {
        // id parent device top place options [tags] - type source controllers
        std::istringstream words(line);
        std::string word, top, place, type, controllers;
        words >> word >> word >> word >> top >> place;
        while (words >> word && word != "-") {
        }
        words >> type >> word >> controllers;
        if (controller.empty() ? type != "cgroup2" : type != "cgroup" || !listsController(controllers, controller))
            continue;
        if (top == "/")
            top.clear();
        if (!(*group + "/").starts_with(top + "/"))
            continue;
        const std::string mounted = system + place;
        for (std::string below = group->substr(top.size()); !below.empty(); below.resize(below.rfind('/')))
            folders.push_back(mounted + below);
        folders.push_back(mounted);
    }
    return folders;
}

} // namespace

std::optional<std::size_t> controlGroupMemory(const std::string& system)
{
    std::optional<std::size_t> least;
    const auto limitTo = [&](std::optional<std::int64_t> limit, const std::string& folder, const char* usedKey) {
        constexpr std::int64_t noLimit = std::int64_t(1) << 62; // v1 writes almost 2^63.
        if (!limit || *limit >= noLimit)
            return;
        const std::int64_t used = groupFigure(folder + "/memory.stat", usedKey).value_or(0);
        const auto left = std::size_t(*limit - std::min(*limit, used));
        least = std::min(left, least.value_or(left));
    };
    for (const std::string& folder : groupFolders(system, {})) {
        limitTo(groupFigure(folder + "/memory.max"), folder, "anon");
        limitTo(groupFigure(folder + "/memory.high"), folder, "anon");
    }
    // This figure takes in the groups above, including those that a container cannot see.
    for (const std::string& folder : groupFolders(system, "memory"))
        limitTo(groupFigure(folder + "/memory.stat", "hierarchical_memory_limit"), folder, "total_rss");
    return least;
}

std::optional<int> controlGroupCores(const std::string& system)
{
    std::optional<int> least;
    const auto limitTo = [&](std::int64_t quota, std::int64_t period) {
        if (quota <= 0 || period <= 0)
            return;
        const int cores = int(std::min<std::int64_t>((quota - 1) / period + 1, 1 << 20));
        least = std::min(cores, least.value_or(cores));
    };
    for (const std::string& folder : groupFolders(system, {})) {
        std::int64_t quota = 0, period = 0;
        std::ifstream(folder + "/cpu.max") >> quota >> period;
        limitTo(quota, period);
    }
    for (const std::string& folder : groupFolders(system, "cpu"))
        limitTo(groupFigure(folder + "/cpu.cfs_quota_us").value_or(0),
                groupFigure(folder + "/cpu.cfs_period_us").value_or(0));
    return least;
}

} // namespace vitrine
