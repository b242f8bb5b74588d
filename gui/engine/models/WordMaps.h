#pragma once

#include "gui/engine/models/Run.h"

namespace vitrine {

/// In patches: the Gaussian that a word map is drawn with.
inline constexpr double wordMapSmoothing = 0.8;

/// The cosine between a word and each patch, unsmoothed. May throw Pending.
PatchMap wordMapOf(CacheAccess& access, const std::shared_ptr<const Run>& run, int classIndex);
/// For each patch, the word whose smoothed map is highest there, after `layer`.
std::vector<int> bestWords(const Run& run, int layer, const Progress& progress);

} // namespace vitrine
