#pragma once

#include "core/base/Error.h"
#include "core/base/Warning.h"
#include "gui/io/ToneMap.h"
#include "gui/scene/PhotoOptions.h"

#include <QImage>

namespace vitrine {

/// A photo as its file holds it, before it is turned and its colours are converted.
struct StoredPhoto {
    QImage pixels;
    /// ICC, or empty for sRGB.
    QByteArray profile;
    /// The EXIF tag, from 1 to 8.
    int orientation = 1;
    /// The four bytes of each pixel are cyan, magenta, yellow and black, with 255 for no ink.
    bool isCmyk = false;
    /// These warnings have no subject yet.
    Warnings warnings;
    /// The bits of each sample that the file says are in use, or 0.
    int significantBits = 0;
    /// This is set where the pixels are PQ or HLG.
    std::optional<HighRange> highRange;
    /// How many pictures PhotoOptions::frame can choose among.
    int frames = 1;

    void warn(const QString& cause, const QString& remedy);
    void warnOfBurnedInText();
    /// Warns if the file holds more than one picture. `kind` is a plural, such as "pages".
    void warnOfSkipped(qint64 pictures, const QString& kind);
    /// Notes that the file is a stack of `count`, and returns the one that the options choose, from 0.
    int chooseFrame(int count, const QString& kind, const PhotoOptions& options, const QString& name);
};

StoredPhoto decodeJpeg(const QByteArray& bytes, const QString& name);
/// Its blocks of EXIF, XMP and the like.
QByteArrayList heifMetadata(const QByteArray& bytes, const QString& name);
StoredPhoto decodeHeif(const QByteArray& bytes, const QString& name);
StoredPhoto decodeTiff(const QByteArray& bytes, const QString& name, const PhotoOptions& options);
StoredPhoto decodeDicom(const QByteArray& bytes, const QString& name, const PhotoOptions& options);
StoredPhoto decodeWithQt(const QByteArray& bytes, const QByteArray& format, const QString& name,
                         const PhotoOptions& options, int page = 0);

/// Such as "jpeg", "png", "heif" or "dicom". Empty for a file that is no photo.
QByteArray signatureFormat(const QByteArray& head);
StoredPhoto decodeStored(const QByteArray& bytes, const QString& name, const PhotoOptions& options);

/// Invalid where Qt cannot tell.
QSize sizeInHeader(QIODevice& file, const QByteArray& format);

/// Format_RGB888: upright, in sRGB, with transparency on white, or on black where all that shows is white.
QImage toDisplayRgb(StoredPhoto photo, const QString& name, const PhotoOptions& options = {});

/// The orientation in an EXIF block, or 1.
int exifOrientation(const QByteArray& exif);

/// Throws Error::Code::Limit. Decoders call it before they allocate.
void checkPhotoSize(QSize size, const QString& name);
QImage allocatePhoto(QSize size, QImage::Format format, const QString& name);

Error cutOffPhoto(const QString& name);
Error damagedPhoto(const QString& name, const QString& detail);

} // namespace vitrine
