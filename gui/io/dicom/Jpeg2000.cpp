#include "gui/io/dicom/DicomSteps.h"

#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>

#include <openjpeg.h>

#include <algorithm>
#include <memory>
#include <span>

namespace vitrine {
namespace {

constexpr std::string_view codestreamStart = "\xff\x4f\xff\x51";
constexpr std::string_view jp2Start("\0\0\0\x0cjP  ", 8);

void requireValidJpeg2000(bool isValid)
{
    if (!isValid)
        throw DicomRefusal{DicomPicture::Status::Damaged, "its JPEG 2000 data is not valid"};
}

std::string codestreamOf(DcmDataset& dataset, int wanted)
{
    DcmElement* element = nullptr;
    dataset.findAndGetElement(DCM_PixelData, element);
    auto* data = dynamic_cast<DcmPixelData*>(element);
    DcmPixelSequence* fragments = nullptr;
    requireValidJpeg2000(data &&
                         data->getEncapsulatedRepresentation(dataset.getOriginalXfer(), nullptr, fragments).good());
    std::string frame;
    // Item 0 is a table of offsets, which may be empty. A frame may span fragments.
    DcmPixelItem* item = nullptr;
    for (unsigned long i = 1; fragments->getItem(item, i).good(); ++i) {
        Uint8* bytes = nullptr;
        if (item->getUint8Array(bytes).bad() || !bytes)
            continue;
        const std::string_view fragment(reinterpret_cast<const char*>(bytes), item->getLength());
        if (!frame.empty() && (fragment.starts_with(codestreamStart) || fragment.starts_with(jp2Start))) {
            if (wanted == 0)
                break;
            --wanted;
            frame.clear();
        }
        frame += fragment;
    }
    requireValidJpeg2000(wanted == 0);
    return frame;
}

struct Jpeg2000Source {
    std::string bytes;
    std::size_t position = 0;
};

void attach(opj_stream_t* stream, Jpeg2000Source& source)
{
    opj_stream_set_user_data(stream, &source, nullptr);
    opj_stream_set_user_data_length(stream, source.bytes.size());
    opj_stream_set_read_function(stream, [](void* buffer, OPJ_SIZE_T wanted, void* data) {
        auto& [bytes, position] = *static_cast<Jpeg2000Source*>(data);
        if (position >= bytes.size())
            return OPJ_SIZE_T(-1);
        const std::size_t count = bytes.copy(static_cast<char*>(buffer), wanted, position);
        position += count;
        return count;
    });
    opj_stream_set_skip_function(stream, [](OPJ_OFF_T count, void* data) {
        static_cast<Jpeg2000Source*>(data)->position += count;
        return count;
    });
    opj_stream_set_seek_function(stream, [](OPJ_OFF_T position, void* data) -> OPJ_BOOL {
        static_cast<Jpeg2000Source*>(data)->position = position;
        return OPJ_TRUE;
    });
}

template <typename Sample>
std::vector<Sample> interleaved(std::span<const opj_image_comp_t> components)
{
    std::vector<Sample> samples(std::size_t(components[0].w) * components[0].h * components.size());
    for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] = Sample(components[i % components.size()].data[i / components.size()]);
    return samples;
}

} // namespace

void unpackJpeg2000(DcmDataset& dataset, const DicomPicture& picture)
{
    Jpeg2000Source source{codestreamOf(dataset, picture.frame)};
    // The standard asks for a bare codestream, but some writers wrap it as a JP2 file.
    const OPJ_CODEC_FORMAT format = source.bytes.starts_with(jp2Start) ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K;
    const std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)> stream(opj_stream_default_create(OPJ_TRUE),
                                                                              opj_stream_destroy);
    const std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> codec(opj_create_decompress(format),
                                                                           opj_destroy_codec);
    if (!stream || !codec)
        throw std::bad_alloc();
    attach(stream.get(), source);
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    opj_image_t* header = nullptr;
    const bool hasHeader =
        opj_setup_decoder(codec.get(), &parameters) && opj_read_header(stream.get(), codec.get(), &header);
    const std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> image(header, opj_image_destroy);
    requireValidJpeg2000(hasHeader && int(image->numcomps) == dicomNumber(dataset, DCM_SamplesPerPixel));
    const auto isWhole = [&](const opj_image_comp_t& component) {
        return int(component.w) == picture.width && int(component.h) == picture.height && component.prec <= 16;
    };
    if (!std::all_of(image->comps, image->comps + image->numcomps, isWhole))
        throw DicomRefusal{DicomPicture::Status::Unsupported, "JPEG 2000 of over 16 bits, or not of the stated size"};
    requireValidJpeg2000(opj_decode(codec.get(), stream.get(), image.get()));

    const std::span<const opj_image_comp_t> components(image->comps, image->numcomps);
    requireValidJpeg2000(
        std::ranges::all_of(components, [&](const auto& component) { return component.data && isWhole(component); }));
    if (dicomNumber(dataset, DCM_BitsAllocated) == 8) {
        const auto samples = interleaved<Uint8>(components);
        dataset.putAndInsertUint8Array(DCM_PixelData, samples.data(), samples.size());
    } else {
        const auto samples = interleaved<Uint16>(components);
        dataset.putAndInsertUint16Array(DCM_PixelData, samples.data(), samples.size());
        dataset.putAndInsertUint16(DCM_BitsAllocated, 16);
    }
    dataset.putAndInsertString(DCM_NumberOfFrames, "1");
    dataset.putAndInsertUint16(DCM_PlanarConfiguration, 0);
    // OpenJPEG has undone the codestream's own colour transform, and no component is subsampled.
    const std::string colours = dicomText(dataset, DCM_PhotometricInterpretation);
    if (colours == "YBR_RCT" || colours == "YBR_ICT")
        dataset.putAndInsertString(DCM_PhotometricInterpretation, "RGB");
    else if (colours == "YBR_FULL_422")
        dataset.putAndInsertString(DCM_PhotometricInterpretation, "YBR_FULL");
    dataset.updateOriginalXfer();
}

} // namespace vitrine
