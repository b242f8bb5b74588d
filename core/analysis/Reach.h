#pragma once

#include "core/analysis/PatchMap.h"
#include "core/base/Progress.h"

namespace vitrine {

struct Model;
class Trace;

/// Which pixels a token can feel after `layer` (Luo et al. 2016): at each pixel, the norm over the colours of the
/// gradient of the token's length. `token` is on that layer's grid, or is meanOfPatches. The map's two groups are the
/// smallest box around the pixels whose gradient is not 0, and the rest.
PatchMap reach(const Model& model, const Trace& trace, int layer, int token, const Progress& progress = {});

} // namespace vitrine
