#include "gui/io/dicom/DicomSteps.h"

#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcistrmb.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmimage/diregist.h>
#include <dcmtk/dcmimgle/dcmimage.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace vitrine {
namespace {

using Status = DicomPicture::Status;

bool startDcmtk()
{
    // DCMTK's log would quote the file's fields.
    OFLog::configure(OFLogger::OFF_LOG_LEVEL);
    DcmRLEDecoderRegistration::registerCodecs();
    DJDecoderRegistration::registerCodecs();
    DJLSDecoderRegistration::registerCodecs();
    std::atexit([] {
        DcmRLEDecoderRegistration::cleanup();
        DJDecoderRegistration::cleanup();
        DJLSDecoderRegistration::cleanup();
    });
    dcmEnableUnknownVRConversion.set(OFTrue);
    // Some writers announce explicit types of fields, and then leave them out.
    dcmAutoDetectDatasetXfer.set(OFTrue);
    return true;
}

DicomRefusal unsupportedSyntax(const std::string& uid)
{
    std::string name = "the transfer syntax";
    if (const DcmXfer syntax(uid.c_str()); syntax.getXfer() != EXS_Unknown)
        name = syntax.getXferName();
    else if (uid.starts_with("1.2.840.10008.1.2.4.20"))
        name = "High-Throughput JPEG 2000";
    else if (uid.starts_with("1.2.840.10008.1.2.4.11"))
        name = "JPEG XL";
    return {Status::Unsupported, uid.find_first_not_of("0123456789.") == std::string::npos ? name + ", " + uid : name};
}

void parse(std::string_view bytes, DcmFileFormat& file)
{
    DcmInputBufferStream stream;
    stream.setBuffer(bytes.data(), offile_off_t(bytes.size()));
    stream.setEos();
    file.transferInit();
    const OFCondition result = file.read(stream);
    // Padding after the pixels does no harm.
    DcmElement* pixels = nullptr;
    const bool hasPixels =
        file.getDataset()->findAndGetElement(DCM_PixelData, pixels).good() && pixels->transferState() == ERW_ready;
    file.transferEnd();

    const std::string syntax = dicomText(*file.getMetaInfo(), DCM_TransferSyntaxUID);
    if (!syntax.empty() && DcmXfer(syntax.c_str()).getXfer() == EXS_Unknown && result != EC_StreamNotifyClient)
        throw unsupportedSyntax(syntax);
    if (result.bad() && !hasPixels)
        throw DicomRefusal{result == EC_StreamNotifyClient ? Status::CutOff : Status::Damaged, "it is not valid DICOM"};
}

template <typename Sample>
void showSamples(DcmDataset& dataset, const void* samples, std::size_t count, const DicomRequest& request,
                 DicomPicture& picture)
{
    if (!samples || count < std::size_t(picture.width) * picture.height)
        throw DicomRefusal{Status::CutOff};
    showGrey(
        dataset, [=](std::size_t index) { return double(static_cast<const Sample*>(samples)[index]); }, request,
        picture);
}

void showIntegers(DcmDataset& dataset, const DiPixel& stored, const DicomRequest& request, DicomPicture& picture)
{
    const void* samples = stored.getData();
    const std::size_t count = std::min(stored.getCount(), stored.getInputCount());
    switch (stored.getRepresentation()) {
    case EPR_Uint8: return showSamples<Uint8>(dataset, samples, count, request, picture);
    case EPR_Sint8: return showSamples<Sint8>(dataset, samples, count, request, picture);
    case EPR_Uint16: return showSamples<Uint16>(dataset, samples, count, request, picture);
    case EPR_Sint16: return showSamples<Sint16>(dataset, samples, count, request, picture);
    case EPR_Uint32: return showSamples<Uint32>(dataset, samples, count, request, picture);
    case EPR_Sint32: return showSamples<Sint32>(dataset, samples, count, request, picture);
    }
}

bool hasEncapsulatedPixels(const DcmXfer& syntax)
{
#if PACKAGE_VERSION_NUMBER >= 369
    return syntax.usesEncapsulatedFormat();
#else
    return syntax.isEncapsulated();
#endif
}

void decodePixelData(DcmDataset& dataset, const DicomRequest& request, DicomPicture& picture)
{
    const DcmXfer syntax(dataset.getOriginalXfer());
    const bool isJpeg2000 = syntax.getXfer() == EXS_JPEG2000 || syntax.getXfer() == EXS_JPEG2000LosslessOnly;
    // Writers disagree on the order of such a sample's two halves.
    if (syntax.isBigEndian() && dicomNumber(dataset, DCM_BitsAllocated) > 16)
        throw DicomRefusal{Status::Unsupported, "big-endian samples of 32 bits"};
    if (isJpeg2000)
        unpackJpeg2000(dataset, picture);
    else if (hasEncapsulatedPixels(syntax) &&
             !DcmCodecList::canChangeCoding(syntax.getXfer(), EXS_LittleEndianExplicit))
        throw unsupportedSyntax(syntax.getXferID());

    expandSegmentedPalette(dataset);
    DicomImage image(&dataset, isJpeg2000 ? EXS_LittleEndianExplicit : syntax.getXfer(),
                     CIF_UsePartialAccessToPixelData | CIF_IgnoreModalityTransformation, isJpeg2000 ? 0 : picture.frame,
                     1);
    if (image.getStatus() == EIS_MemoryFailure)
        throw std::bad_alloc();
    if (image.getStatus() == EIS_NotSupportedValue)
        throw DicomRefusal{Status::Unsupported, "its colour model or depth"};
    if (image.getStatus() != EIS_Normal || !image.getInterData())
        throw DicomRefusal{Status::Damaged, "its pixels do not fit their description"};
    if (image.isMonochrome())
        return showIntegers(dataset, *image.getInterData(), request, picture);
    picture.channels = 3;
    picture.pixels.resize(std::size_t(3) * picture.width * picture.height);
    if (!image.getOutputData(picture.pixels.data(), picture.pixels.size(), 8))
        throw DicomRefusal{Status::Damaged, "its colours cannot be read"};
}

/// Each of these fields gives a pixel's height first, and then its width.
double aspectOf(DcmDataset& dataset, int frame)
{
    DcmItem& measures = settingsOfFrame(dataset, frame, DCM_PixelMeasuresSequence);
    for (const DcmTagKey& tag : {DCM_PixelSpacing, DCM_ImagerPixelSpacing, DCM_NominalScannedPixelSpacing}) {
        Float64 height = 0;
        Float64 width = 0;
        if (measures.findAndGetFloat64(tag, height, 0).good() && measures.findAndGetFloat64(tag, width, 1).good() &&
            height > 0 && width > 0 && std::isnormal(height / width))
            return height / width;
    }
    Sint32 height = 0;
    Sint32 width = 0;
    dataset.findAndGetSint32(DCM_PixelAspectRatio, height, 0);
    dataset.findAndGetSint32(DCM_PixelAspectRatio, width, 1);
    return height > 0 && width > 0 ? double(height) / width : 1;
}

void readFrame(DcmDataset& dataset, const DicomRequest& request, DicomPicture& picture)
{
    picture.width = dicomNumber(dataset, DCM_Columns);
    picture.height = dicomNumber(dataset, DCM_Rows);
    if (picture.width == 0 || picture.height == 0)
        throw DicomRefusal{Status::NoPicture};
    if (std::int64_t(picture.width) * picture.height > request.maxPixels)
        throw DicomRefusal{Status::TooLarge};
    Sint32 frames = 1;
    dataset.findAndGetSint32(DCM_NumberOfFrames, frames);
    picture.frame = request.chooseFrame(std::max<Sint32>(frames, 1));
    picture.aspect = aspectOf(dataset, picture.frame);
    picture.hasBurnedInText = dicomText(dataset, DCM_BurnedInAnnotation) == "YES";

    const Float32* floats = nullptr;
    const Float64* doubles = nullptr;
    unsigned long count = 0;
    const auto before = [&] {
        return std::min<std::size_t>(count, std::size_t(picture.frame) * picture.width * picture.height);
    };
    if (dataset.tagExistsWithValue(DCM_PixelData))
        decodePixelData(dataset, request, picture);
    else if (dataset.findAndGetFloat32Array(DCM_FloatPixelData, floats, &count).good())
        showSamples<Float32>(dataset, floats + before(), count - before(), request, picture);
    else if (dataset.findAndGetFloat64Array(DCM_DoubleFloatPixelData, doubles, &count).good())
        showSamples<Float64>(dataset, doubles + before(), count - before(), request, picture);
    else
        throw DicomRefusal{Status::NoPicture};
}

} // namespace

void vitrineReadDicom(std::string_view bytes, const DicomRequest& request, DicomPicture& picture)
{
    [[maybe_unused]] static const bool started = startDcmtk();
    try {
        DcmFileFormat file;
        parse(bytes, file);
        readFrame(*file.getDataset(), request, picture);
    } catch (const DicomRefusal& refusal) {
        picture.status = refusal.status;
        picture.detail = refusal.detail;
    }
}

} // namespace vitrine
