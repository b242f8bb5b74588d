#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace vitrine {

/// As std::filesystem::file_size, which under MinGW gives 0 for a symbolic link.
inline std::uintmax_t fileSize(const std::filesystem::path& path, std::error_code& failure)
{
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    return size > 0 ? size : std::max<std::streamoff>(0, std::ifstream(path, std::ios::binary | std::ios::ate).tellg());
}

} // namespace vitrine
