#pragma once

#include "core/base/Warning.h"
#include "gui/scene/PhotoOptions.h"

#include <QFileInfo>
#include <QImage>
#include <QStringList>

namespace vitrine {

constexpr qint64 maxPhotoPixels = 250'000'000;
constexpr qint64 maxPhotoBytes = 2'000'000'000;

/// Format_RGB888: upright, in sRGB, with transparency on white. A `path` that starts with ":/" is a Qt resource.
/// What was skipped is added to `warnings`. Throws Error::Code::Photo or Error::Code::Limit, or asks for what the
/// options have to say. Safe on any thread.
QImage readPhoto(const QString& path, Warnings* warnings = nullptr, const PhotoOptions& options = {});
/// Decodes a file's bytes as readPhoto does. Errors call the photo `name`.
QImage decodePhoto(const QByteArray& bytes, const QString& name, Warnings* warnings = nullptr,
                   const PhotoOptions& options = {});
/// Converts pixels that Qt has decoded, such as the clipboard's, as readPhoto does.
QImage normalisePhoto(QImage image);

/// How many pictures a DICOM file or a TIFF stack has. 1 for any other file, and for one that cannot be read.
int framesInPhoto(const QString& path);

/// Equal pixels have one digest, whatever file they came from.
QByteArray digestOfPixels(const QImage& pixels);

/// Lower case, without the dot.
QStringList photoSuffixes();

/// By its suffix, or by its first bytes where it has none or only a number, as DICOM files often do.
bool looksLikePhoto(const QFileInfo& file);

/// Replaces each folder by the photos in it and its subfolders, sorted, without hidden files. Other paths stay.
/// A folder without photos stays too, and readPhoto says so.
QStringList expandFolders(const QStringList& paths);

} // namespace vitrine
