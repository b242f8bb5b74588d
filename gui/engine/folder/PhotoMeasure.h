#pragma once

#include "gui/engine/ForEachPhoto.h"
#include "gui/engine/folder/FeatureStore.h"
#include "gui/engine/jobs/CacheAccess.h"

namespace vitrine {

/// Some numbers that are computed for each photo of a folder, and kept on disk.
struct PhotoMeasure {
    QString key; ///< Stands for all that decides them but the pixels.
    int width = 0;
    PhotoOptions options;
    /// `access` reports no progress, and keeps nothing.
    std::function<Vector(int index, const QImage& pixels, CacheAccess& access)> compute;
    /// What else decides one photo's numbers, if anything does.
    std::function<QString(int index)> variant;
    double diskShare = 0.125; ///< Features take the longest to make again, so they alone may fill the stores.

    std::unique_ptr<FeatureStore> openStore() const;
};

using MeasureUse = std::function<void(int index, const FeatureStore::Record&)>;

/// Shows `use` the numbers of each photo. Those that `store` has are not computed again. `batch` says where to start
/// and stop, and who hears of progress, warnings and photos that cannot be read.
void measurePhotos(Cache& cache, FeatureStore& store, const PhotoMeasure& measure, const QStringList& photos,
                   PhotoBatch batch, const MeasureUse& use);

} // namespace vitrine
