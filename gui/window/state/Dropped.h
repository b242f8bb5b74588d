#pragma once

#include <QMimeData>
#include <QUrl>

// The forms in which a drop or the clipboard can hold a photo. Each is empty if that form is absent.
namespace vitrine {

QStringList localFiles(const QMimeData& data);
/// The MIME type under which it holds an image file's bytes.
QString rawImageFormat(const QMimeData& data);
QUrl webAddress(const QMimeData& data);

} // namespace vitrine
