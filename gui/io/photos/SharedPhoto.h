#pragma once

#include "gui/scene/PhotoOptions.h"

#include <QString>

namespace vitrine {

/// What may be handed to others in place of a photo's file: it gives the same pixels, and holds nothing else.
struct SharedPhoto {
    QByteArray bytes;
    QString suffix; ///< The suffix has no dot.
};

/// JPEG, PNG, HEIC and AVIF keep their compressed pixels. Any other file becomes a PNG of what `options` choose from
/// it. Throws as decodePhoto does.
SharedPhoto photoToShare(const QByteArray& fileBytes, const QString& name, const PhotoOptions& options = {});

/// Whether it is a DICOM file or a TIFF, either of which may hold many pictures.
bool mayBeStack(const QByteArray& fileBytes);

/// Whether it is a DICOM file, or a shared copy of one, which says that text in the picture identifies the patient.
bool declaresBurnedInText(const QByteArray& fileBytes, const QString& name);

} // namespace vitrine
