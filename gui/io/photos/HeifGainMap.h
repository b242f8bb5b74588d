#pragma once

#include <QByteArray>

namespace vitrine {

/// Returns the HEIF file without references from or to a "tmap" item, which describes an HDR rendering of the photo.
/// iPhones write one since iOS 18, and libheif before 1.18 rejects the whole file for it.
QByteArray withoutGainMapReferences(const QByteArray& file);

} // namespace vitrine
