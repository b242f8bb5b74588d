#pragma once

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/engine/teaching/DataSet.h"
#include "gui/scene/Scene.h"

namespace vitrine {

/// The photos that the Folder page is about, with their labels if they have any.
struct Folder {
    QString path; ///< Empty for the sample photos and the built-in pictures.
    QString title;
    QString key; ///< Changes with its files.
    QStringList photos;
    QStringList labels;       ///< None in a folder without labels.
    std::vector<int> labelOf; ///< For each photo; -1 without labels.
    std::vector<int> order;   ///< The photos are run in this order, so that the first of them are a fair sample.
    DataSet data;
    SourceFile source;

    /// The photos in that order.
    QStringList inOrder() const;
    /// What a figure knows it by, wherever it lies: its labels, and the sizes of their photos.
    QString identity() const;
    std::size_t bytes() const;
};

/// Whether this value of the setting means the same photos on every computer.
bool isBuiltInFolder(const QString& name);

/// The folder that the spec names. Throws Error::Code::Read or Error::Code::Limit, or asks about a data set. May throw
/// Pending.
std::shared_ptr<const Folder> folderOf(CacheAccess& access, const FigureSpec& spec);

} // namespace vitrine
