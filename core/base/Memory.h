#pragma once

#include <cstddef>
#include <string>

namespace vitrine {

/// The bytes that this process could still take without swapping; or the machine's total, where that is all it tells.
std::size_t availableMemory();

/// Throws Error::Code::Limit, naming both amounts, if `bytes` more would not fit in this machine's memory.
void requireMemory(std::size_t bytes, const std::string& subject, const std::string& remedy);

} // namespace vitrine
