#pragma once

#include "gui/io/photos/StoredPhoto.h"

namespace vitrine {

/// Notes in `photo` what Qt would miss in a PNG, WebP, BMP or GIF file, and mends in `bytes` what Qt would stumble
/// over. Returns whether the file holds all pixels of its first picture.
bool readStructure(QByteArray& bytes, const QByteArray& format, StoredPhoto& photo, const QString& name);

} // namespace vitrine
