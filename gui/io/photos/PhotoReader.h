#pragma once

#include <QImage>
#include <QStringList>

namespace vitrine {

constexpr qint64 maxPhotoPixels = 250'000'000;
constexpr qint64 maxPhotoBytes = 2'000'000'000;

/// Format_RGB888: upright, in sRGB, with transparency on white. `path` may be a Qt resource.
/// Throws Error::Code::Photo or Error::Code::Limit. Safe on any thread.
QImage readPhoto(const QString& path);
/// The same for a file's bytes. Errors call the photo `name`.
QImage decodePhoto(const QByteArray& bytes, const QString& name);
/// The same for pixels that Qt has decoded, such as the clipboard's.
QImage normalisePhoto(QImage image);

/// Lower case, without the dot.
QStringList photoSuffixes();

/// Replaces each folder by the photos in it and its subfolders, sorted, without hidden files. Other paths stay.
/// A folder without photos stays too, and readPhoto says so.
QStringList expandFolders(const QStringList& paths);

} // namespace vitrine
