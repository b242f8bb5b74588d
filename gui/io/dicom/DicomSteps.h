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

/// Replaces JPEG 2000 pixel data, which DCMTK does not decode, by the picture's frame uncompressed.
void unpackJpeg2000(DcmDataset& dataset, const DicomPicture& picture);

/// Fills `picture` with grey levels. `stored` gives the stored value of a pixel, by its index.
void showGrey(DcmDataset& dataset, const std::function<double(std::size_t)>& stored, const DicomRequest& request,
              DicomPicture& picture);

/// Replaces a segmented palette, which DCMTK does not read, by the plain tables that it stands for.
void expandSegmentedPalette(DcmDataset& dataset);

/// The item that holds a frame's settings of this functional group: in an enhanced file its own, else the dataset.
DcmItem& settingsOfFrame(DcmDataset& dataset, int frame, const DcmTagKey& group);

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
