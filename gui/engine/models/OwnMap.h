#pragma once

#include "core/analysis/PatchMap.h"
#include "gui/engine/models/Run.h"

namespace vitrine {

/// The map in an .npy file, for this run. In `file`, {name} stands for the photo's name. An array of the photo's own
/// size covers the photo, and any other the model's input. Throws Error::Code::Read for one that fits neither.
PatchMap ownMapOf(CacheAccess& access, const PlannedRun& run, QString file);

} // namespace vitrine
