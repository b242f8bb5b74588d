#pragma once

#include <QByteArray>
#include <QString>

// A seal marks a picture or document as one that Vitrine wrote. It lies near the file's end, where its format allows a
// comment, and holds a digest of all that comes before. A file that someone has edited since has lost it.
namespace vitrine {

/// `bytes` is a PNG, JPEG, GIF, MP4, PDF, SVG, HTML or zip file.
QByteArray sealed(QByteArray bytes);

bool isSealed(const QString& path);

} // namespace vitrine
