#pragma once

#include "core/base/Progress.h"

#include <QFileInfo>
#include <QStringList>

#include <vector>

namespace vitrine {

struct PhotoClass {
    QString name;
    QStringList photos;

    bool operator==(const PhotoClass&) const = default;
};

qsizetype photoTotal(const std::vector<PhotoClass>& classes);

/// The photos among these files and in these folders, and how much else there was.
struct FoundPhotos {
    QStringList photos;
    qsizetype skipped = 0; ///< Hidden files and non-photos.
};

FoundPhotos findPhotos(const QStringList& paths);

/// The subfolders that people see, sorted. Throws Error::Code::Read for one whose name cannot be read.
QFileInfoList visibleSubfolders(const QString& path);

/// A folder with one subfolder a class.
struct ClassFolder {
    std::vector<PhotoClass> classes; ///< Sorted by name. One may be empty.
    qsizetype skipped = 0;           ///< Hidden files, non-photos, and files that are in no subfolder.
};

/// Throws Error::Code::Read if it is not a folder, or has no subfolders.
ClassFolder readClassFolder(const QString& path, const Progress& progress = {});

/// A quick guess, which looks at the first few names: the folder itself holds a photo.
bool showsAPhoto(const QString& folder);

/// Throws Error::Code::Read, naming the first class that has no photos.
void requirePhotos(const std::vector<PhotoClass>& classes);

/// A sentence for people; empty for 0.
QString skippedText(qsizetype skipped);

/// Whether the classes have exactly these names, in any order.
bool hasClassNames(const std::vector<PhotoClass>& classes, const QStringList& names);

} // namespace vitrine
