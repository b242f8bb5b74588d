#include "core/image/Resample.h"
#include "gui/io/Module.h"
#include "gui/io/dicom/DicomModule.h"
#include "gui/io/photos/Levels.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/scene/Text.h"

#include <algorithm>

namespace vitrine {
namespace {

void checkDicom(const DicomPicture& picture, const QString& name)
{
    const QString detail = QString::fromStdString(picture.detail);
    switch (picture.status) {
    case DicomPicture::Status::Read:
    case DicomPicture::Status::TooLarge: return checkPhotoSize({picture.width, picture.height}, name);
    case DicomPicture::Status::CutOff: throw cutOffPhoto(name);
    case DicomPicture::Status::Damaged: throw damagedPhoto(name, detail);
    case DicomPicture::Status::NoPicture:
        throw makeError(Error::Code::Photo, name,
                        "This DICOM file holds no picture: it is a report, a plan or an index, or it is cut off.",
                        "Choose one of the study's images.");
    case DicomPicture::Status::Unsupported:
        throw makeError(Error::Code::Photo, name, "Vitrine does not decode this kind of DICOM (" + detail + ").",
                        "Export it from a DICOM viewer, uncompressed or as PNG.");
    }
}

std::optional<std::pair<double, double>> dicomLevels(const DicomGrey& grey, const PhotoOptions& options,
                                                     const QString& name)
{
    const bool isDeep = !grey.isPlain || grey.bitsStored > 8 || grey.bitsStored < 1;
    if (grey.hasWindow && (!isDeep || !options.levels || options.guessesAsBefore()))
        return std::nullopt;
    const double declared = grey.isPlain && grey.bitsStored < 16 ? std::exp2(grey.bitsStored) - 1 : 0;
    if (!isDeep)
        return std::pair(0.0, declared);
    // Without a window or a depth, DICOM viewers show a picture over its own range.
    if (!options.levels && !options.isOneOfMany && declared == 0)
        return std::pair(grey.lowest, grey.highest);
    using Type = DeepSamples::Type;
    const bool isUnsigned = grey.isPlain && grey.bitsStored <= 16 && !options.guessesAsBefore();
    const Levels levels = chooseLevels({grey.isFloat ? Type::Float
                                        : isUnsigned ? Type::Unsigned16
                                                     : Type::Other,
                                        {grey.lowest, grey.highest},
                                        declared},
                                       options, name);
    return std::pair(levels.black, levels.white);
}

/// One side is stretched, so that no detail is lost.
QImage withSquarePixels(const QImage& pixels, double aspect, const QString& name)
{
    aspect = std::clamp(aspect, 1 / 64.0, 64.0);
    const Size size{int(std::lround(pixels.width() * std::max(1.0, 1 / aspect))),
                    int(std::lround(pixels.height() * std::max(1.0, aspect)))};
    if (size == Size{pixels.width(), pixels.height()})
        return pixels;
    QImage square = allocatePhoto({size.width, size.height}, QImage::Format_RGB888, name);
    const QImage rgb = pixels.convertToFormat(QImage::Format_RGB888);
    RgbImage resized = resample({rgb.constBits(), {rgb.width(), rgb.height()}, rgb.bytesPerLine()}, size,
                                Filter::Bilinear, {0, 0, size});
    for (int y = 0; y < size.height; ++y)
        std::copy_n(resized.row(y), 3 * size.width, square.scanLine(y));
    return square;
}

} // namespace

StoredPhoto decodeDicom(const QByteArray& bytes, const QString& name, const PhotoOptions& options)
{
    static const Module dicom = loadModule("dicom", "vitrineReadDicom");
    if (!dicom.entry)
        throw makeError(Error::Code::Photo, name, "This copy of Vitrine cannot read DICOM (" + dicom.fault + ").",
                        "Install DCMTK and OpenJPEG (libdcmtk-dev and libopenjp2-7-dev) and build Vitrine again, or "
                        "export the picture as PNG.");
    StoredPhoto photo;
    const DicomRequest request{
        maxPhotoPixels, [&](int frames) { return photo.chooseFrame(frames, "frames", options, name); },
        [&](const DicomGrey& grey) { return dicomLevels(grey, options, name); }, options.guessesAsBefore()};
    DicomPicture picture;
    reinterpret_cast<decltype(&vitrineReadDicom)>(dicom.entry)({bytes.constData(), std::size_t(bytes.size())}, request,
                                                               picture);
    checkDicom(picture, name);

    photo.pixels = allocatePhoto({picture.width, picture.height},
                                 picture.channels == 3 ? QImage::Format_RGB888 : QImage::Format_Grayscale8, name);
    const qsizetype rowBytes = qsizetype(picture.width) * picture.channels;
    for (int y = 0; y < picture.height; ++y)
        std::copy_n(picture.pixels.data() + y * rowBytes, rowBytes, photo.pixels.scanLine(y));
    if (!options.guessesAsBefore())
        photo.pixels = withSquarePixels(photo.pixels, picture.aspect, name);
    if (picture.hasBurnedInText)
        photo.warnOfBurnedInText();
    return photo;
}

} // namespace vitrine
