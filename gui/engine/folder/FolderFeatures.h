#pragma once

#include "gui/engine/folder/FeatureStore.h"
#include "gui/engine/models/Run.h"

namespace vitrine {

/// This limit is for work that holds something of every photo in memory.
inline constexpr int maximumFolderPhotos = 250'000;
/// Throws Error::Code::Limit for more.
void checkFolderSize(qsizetype photos);

/// Shows `use` the features that the model's head would read of each photo, under the spec's experiments. Those that
/// the FeatureStore has are not computed again. A photo that cannot be read goes to `failed`. Progress and warnings go
/// to `access`.
void forEachFeatures(CacheAccess& access, const LoadedModel& model, const RunSpec& spec, const QStringList& photos,
                     const std::function<void(const Error&)>& failed,
                     const std::function<void(int index, const FeatureStore::Record&)>& use);

} // namespace vitrine
