#pragma once

#include "core/analysis/PatchMap.h"

namespace vitrine {

class Trace;

/// Patches whose token norm is over 5 times the median: background that the model uses as working space
/// (Darcet et al. 2024). The union over Trace::hidden(first) ... Trace::hidden(last). A model with stages gets an empty
/// list.
PatchSet highNormPatches(const Trace& trace, int first, int last);

} // namespace vitrine
