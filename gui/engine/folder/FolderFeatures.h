#pragma once

#include "gui/engine/folder/PhotoMeasure.h"
#include "gui/engine/models/Run.h"

namespace vitrine {

/// Throws Error::Code::Limit for more than maximumFolderPhotos.
void checkFolderSize(qsizetype photos);

/// For a PhotoMeasure: stands for the model's weights, the spec's settings and its experiments. `access` must wait.
QString measureKey(CacheAccess& access, const LoadedModel& model, const RunSpec& spec);

/// The features that the model's head would read of a photo, under the spec's experiments. `access` must wait.
PhotoMeasure featuresMeasure(CacheAccess& access, const LoadedModel& model, const RunSpec& spec);

/// Shows `use` those features of each photo. One that cannot be read goes to `failed`. Progress and warnings go to
/// `access`.
void forEachFeatures(CacheAccess& access, const LoadedModel& model, const RunSpec& spec, const QStringList& photos,
                     const std::function<void(const Error&)>& failed, const MeasureUse& use);

} // namespace vitrine
