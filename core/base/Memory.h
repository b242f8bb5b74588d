#pragma once

#include "core/base/Error.h"

#include <cstddef>
#include <string>

namespace vitrine {

/// The bytes that this process could still take without swapping; or the machine's total, where that is all it tells.
std::size_t availableMemory();

/// An Error::Code::Limit that freeing memory may lift.
class NotEnoughMemory : public Error {
public:
    using Error::Error;
};

/// Throws NotEnoughMemory, naming both amounts, if `bytes` more would not fit in this machine's memory.
void requireMemory(std::size_t bytes, const std::string& subject, const std::string& remedy);

/// Hands the heap's free pages back to the system. glibc keeps a heap for each thread, and would otherwise hold on to
/// what one thread freed while the others ask for more.
void releaseFreeMemory();

} // namespace vitrine
