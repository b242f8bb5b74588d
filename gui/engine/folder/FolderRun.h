#pragma once

#include "gui/engine/folder/Folder.h"
#include "gui/engine/folder/PhotoMeasure.h"
#include "gui/engine/models/Run.h"

namespace vitrine {

/// All that decides the runs of a folder's photos through one model.
struct FolderRun {
    std::shared_ptr<const Folder> folder;
    RunSpec spec; ///< Its photo gives only the frame.
    std::shared_ptr<const LoadedModel> model;
    std::shared_ptr<const Labels> labels;
    QString key;             ///< Stands for the photos and their features.
    QString readOutKey;      ///< Stands for those, the head and the truths.
    std::vector<int> truths; ///< The class of each of the folder's labels; none unless they are the model's classes.

    /// One photo's run, which `waiting` need not keep.
    std::shared_ptr<const Run> runOf(CacheAccess& waiting, const QString& photo, bool expectsGradients) const;
};

// These may throw Pending.

/// CLIP and SigLIP take the folder's labels as their words, unless they were given others.
RunSpec withFolderWords(CacheAccess& access, const FigureSpec& figure, RunSpec spec);
/// `spec` is as withFolderWords left it.
FolderRun planFolderRun(CacheAccess& access, const FigureSpec& figure, RunSpec spec);

} // namespace vitrine
