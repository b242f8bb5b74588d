#pragma once

#include <QByteArray>
#include <QCryptographicHash>
#include <QString>

// A seal marks a picture or document as one that Vitrine wrote. It lies near the file's end, where its format allows a
// comment, and holds a digest of all that comes before. A file that someone has edited since has lost it.
namespace vitrine {

inline constexpr auto sealHash = QCryptographicHash::Md5;

/// `bytes` is a PNG, JPEG, GIF, MP4, PDF, SVG, HTML or zip file.
QByteArray sealed(QByteArray bytes);

/// Seals the last bytes of a PDF that is written in pieces. `before` has been given all the others.
QByteArray sealedPdfEnd(QCryptographicHash& before, const QByteArray& end);
bool isSealed(const QString& path);

} // namespace vitrine
