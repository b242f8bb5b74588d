#pragma once

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/scene/Scene.h"

namespace vitrine {

/// The one of `paths` whose weights have that whole fingerprint, when they are read with the settings of `run`. Those
/// that are called `name` are read first. Empty if there is none.
QString findByWeights(const RunSpec& run, const QString& name, const QString& fingerprint, QStringList paths,
                      CacheAccess& access);

} // namespace vitrine
