#pragma once

#include "core/base/Error.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace vitrine::fuzz {

/// Stops the run, as a finding, unless `holds`.
inline void require(bool holds, const char* promise)
{
    if (!holds) {
        std::fprintf(stderr, "Broken promise: %s\n", promise);
        std::abort();
    }
}

/// Whether `work` ended without a refusal. Any exception but an Error escapes, as a finding.
template <typename Work>
bool accepts(Work&& work)
{
    try {
        work();
        return true;
    } catch (const Error& error) {
        require(!error.subject().empty() && !error.remedy().empty(), "a refusal names its file and a remedy");
        return false;
    }
}

} // namespace vitrine::fuzz
