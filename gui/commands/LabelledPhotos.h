#pragma once

#include "gui/commands/Arguments.h"
#include "gui/commands/Evaluation.h"
#include "gui/engine/models/LoadedModel.h"
#include "gui/engine/teaching/DataSet.h"

namespace vitrine {

/// The data set that a command names, and the model that is to judge it.
struct LabelledPhotos {
    DataSet data;
    QStringList photos;
    std::vector<int> subfolderOf; ///< For each photo.
    Subfolders subfolders;
    RunSpec spec; ///< CLIP and SigLIP have the subfolders' names as their words, unless others were given.
    std::shared_ptr<const LoadedModel> model;
    std::shared_ptr<const Labels> labels;
    std::shared_ptr<const Labels> ownLabels;
};

/// Adds the options that openLabelledPhotos reads.
QList<QCommandLineOption> withLabelOptions(QList<QCommandLineOption> options);

/// `check` may refuse the photos before the model is loaded.
LabelledPhotos openLabelledPhotos(const Arguments& arguments, CacheAccess& access,
                                  const std::function<void(const LabelledPhotos&)>& check);

} // namespace vitrine
