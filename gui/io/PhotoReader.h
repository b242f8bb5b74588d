#pragma once

#include <QImage>
#include <QStringList>

namespace vitrine {

/// Format_RGB888: upright, in sRGB, with transparency on white. `path` may be a Qt resource.
/// Throws Error::Code::Photo or Error::Code::Limit. Safe on any thread.
QImage readPhoto(const QString& path);

/// Lower case, without the dot.
QStringList photoSuffixes();

/// Replaces each folder by the photos in it and its subfolders, sorted, without hidden files. Other paths stay.
/// A folder without photos stays too, and readPhoto says so.
QStringList expandFolders(const QStringList& paths);

} // namespace vitrine
