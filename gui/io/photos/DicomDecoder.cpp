#include "gui/io/Module.h"
#include "gui/io/Text.h"
#include "gui/io/dicom/DicomModule.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/io/photos/StoredPhoto.h"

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

} // namespace

StoredPhoto decodeDicom(const QByteArray& bytes, const QString& name)
{
    static const Module dicom = loadModule("dicom", "vitrineReadDicom");
    if (!dicom.entry)
        throw makeError(Error::Code::Photo, name, "This copy of Vitrine cannot read DICOM (" + dicom.fault + ").",
                        "Install DCMTK and OpenJPEG (libdcmtk-dev and libopenjp2-7-dev) and build Vitrine again, or "
                        "export the picture as PNG.");
    DicomPicture picture;
    reinterpret_cast<decltype(&vitrineReadDicom)>(dicom.entry)({bytes.constData(), std::size_t(bytes.size())},
                                                               maxPhotoPixels, picture);
    checkDicom(picture, name);

    StoredPhoto photo{allocatePhoto({picture.width, picture.height},
                                    picture.channels == 3 ? QImage::Format_RGB888 : QImage::Format_Grayscale8, name)};
    const qsizetype rowBytes = qsizetype(picture.width) * picture.channels;
    for (int y = 0; y < picture.height; ++y)
        std::copy_n(picture.pixels.data() + y * rowBytes, rowBytes, photo.pixels.scanLine(y));
    if (picture.isStretched)
        photo.warn("The file gives no window, so its lowest to highest values were stretched over the grey levels.",
                   "For another contrast, export it from a DICOM viewer as PNG.");
    if (picture.hasBurnedInText)
        photo.warn("The file says that text in the picture itself identifies the patient. Exports show that text.",
                   "Crop or cover it before you share a figure or a lesson.");
    photo.warnOfSkipped(picture.frames, "frames");
    return photo;
}

} // namespace vitrine
