#pragma once

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/scene/Scene.h"

namespace vitrine {

/// What a lesson keeps of a Scene. A view of the user's folder becomes a text slide with a picture of the figure, so
/// that the lesson holds the crops and numbers which it shows, and no more. Any other Scene stays as it is.
Scene withoutFolder(const Scene& scene, bool isDark, CacheAccess& waiting);

} // namespace vitrine
