#pragma once

#include "gui/io/dicom/DicomModule.h"

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcdeftag.h>

#include <functional>

namespace vitrine {

/// Thrown within the module, and caught at its entry.
struct DicomRefusal {
    DicomPicture::Status status;
    std::string detail;
};

/// Replaces JPEG 2000 pixel data, which DCMTK does not decode, by its first frame uncompressed.
void unpackJpeg2000(DcmDataset& dataset, const DicomPicture& picture);

/// Fills `picture` with grey levels. `stored` gives the stored value of a pixel, by its index.
void showGrey(DcmDataset& dataset, const std::function<double(std::size_t)>& stored, DicomPicture& picture);

/// The first value, or nothing.
inline std::string dicomText(DcmItem& item, const DcmTagKey& tag)
{
    OFString text;
    item.findAndGetOFString(tag, text);
    return {text.c_str(), text.size()};
}

/// A 16-bit value, or 0.
inline int dicomNumber(DcmItem& item, const DcmTagKey& tag)
{
    Uint16 value = 0;
    item.findAndGetUint16(tag, value);
    return value;
}

} // namespace vitrine
