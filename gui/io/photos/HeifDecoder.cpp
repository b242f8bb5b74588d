#include "gui/io/photos/HeifGainMap.h"
#include "gui/io/photos/StoredPhoto.h"
#include "gui/scene/Text.h"

#include <QColorSpace>
#include <QtEndian>

#include <libheif/heif.h>

#include <memory>

namespace vitrine {
namespace {

void checkHeif(const heif_error& result, const QString& name)
{
    if (result.code == heif_error_Ok)
        return;
    const QString detail = QString::fromUtf8(result.message).trimmed();
    if (result.code == heif_error_Unsupported_feature || result.code == heif_error_Unsupported_filetype)
        throw makeError(Error::Code::Photo, name, "This system's libheif cannot decode the photo (" + detail + ").",
                        "Install libheif's decoder plugins, or save the photo as JPEG or PNG.");
    throw result.subcode == heif_suberror_End_of_data ? cutOffPhoto(name) : damagedPhoto(name, detail);
}

struct HeifFile {
    HeifFile(const QByteArray& whole, const QString& name) : bytes(withoutGainMapReferences(whole))
    {
#if LIBHEIF_NUMERIC_VERSION >= 0x010d0000
        static const heif_error started = heif_init(nullptr);
        checkHeif(started, name);
#endif
        context.reset(heif_context_alloc());
        checkHeif(heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr), name);
        heif_image_handle* handle = nullptr;
        checkHeif(heif_context_get_primary_image_handle(context.get(), &handle), name);
        primary.reset(handle);
    }

    const QByteArray bytes;
    std::unique_ptr<heif_context, decltype(&heif_context_free)> context{nullptr, heif_context_free};
    std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> primary{nullptr,
                                                                                     heif_image_handle_release};
};

QByteArray heifProfile(const heif_image_handle* handle)
{
    QByteArray profile(qsizetype(heif_image_handle_get_raw_color_profile_size(handle)), 0);
    if (!profile.isEmpty() && heif_image_handle_get_raw_color_profile(handle, profile.data()).code == heif_error_Ok)
        return profile;

    // Without an ICC profile, a wide gamut is declared by its primaries.
    heif_color_profile_nclx* found = nullptr;
    if (heif_image_handle_get_nclx_color_profile(handle, &found).code != heif_error_Ok)
        return {};
    const heif_color_profile_nclx colours = *found;
    heif_nclx_color_profile_free(found);
    if (colours.color_primaries == heif_color_primaries_ITU_R_BT_709_5 ||
        colours.color_primaries == heif_color_primaries_unspecified)
        return {};
    return QColorSpace({colours.color_primary_white_x, colours.color_primary_white_y},
                       {colours.color_primary_red_x, colours.color_primary_red_y},
                       {colours.color_primary_green_x, colours.color_primary_green_y},
                       {colours.color_primary_blue_x, colours.color_primary_blue_y},
                       QColorSpace::TransferFunction::SRgb)
        .iccProfile();
}

std::optional<HighRange> heifHighRange(const heif_color_profile_nclx* colours)
{
    return colours ? highRangeOf(colours->color_primaries, colours->transfer_characteristics) : std::nullopt;
}

/// In 16 bits, since libheif would only drop the low ones.
StoredPhoto decodeHighRange(const heif_image_handle* handle, HighRange range, const QString& name)
{
    heif_image* decoded = nullptr;
    checkHeif(heif_decode_image(handle, &decoded, heif_colorspace_RGB, heif_chroma_interleaved_RRGGBB_BE, nullptr),
              name);
    const std::unique_ptr<heif_image, decltype(&heif_image_release)> image(decoded, heif_image_release);
    int stride = 0;
    const uchar* plane = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
    const int bits = heif_image_get_bits_per_pixel_range(decoded, heif_channel_interleaved);
    if (!plane || bits < 8 || bits > 16)
        throw damagedPhoto(name, "it holds no pixels");
    StoredPhoto photo{.pixels = allocatePhoto({heif_image_get_width(decoded, heif_channel_interleaved),
                                               heif_image_get_height(decoded, heif_channel_interleaved)},
                                              QImage::Format_RGBX64, name),
                      .highRange = range};
    photo.pixels.fill(Qt::black);
    for (int y = 0; y < photo.pixels.height(); ++y) {
        auto* samples = reinterpret_cast<quint16*>(photo.pixels.scanLine(y));
        for (qsizetype i = 0; i < 3 * photo.pixels.width(); ++i)
            samples[i + i / 3] =
                qFromBigEndian<quint16>(plane + qsizetype(y) * stride + 2 * i) * 65535U / ((1U << bits) - 1);
    }
    return photo;
}

} // namespace

QByteArrayList heifMetadata(const QByteArray& bytes, const QString& name)
{
    const HeifFile file(bytes, name);
    heif_image_handle* primary = file.primary.get();
    std::vector<heif_item_id> ids(heif_image_handle_get_number_of_metadata_blocks(primary, nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(primary, nullptr, ids.data(), int(ids.size()));
    QByteArrayList blocks;
    for (const heif_item_id id : ids) {
        blocks << QByteArray(qsizetype(heif_image_handle_get_metadata_size(primary, id)), '\0');
        checkHeif(heif_image_handle_get_metadata(primary, id, blocks.back().data()), name);
    }
    return blocks;
}

// libheif applies the container's rotation. An EXIF tag in such a file only repeats it.
StoredPhoto decodeHeif(const QByteArray& bytes, const QString& name)
{
    const HeifFile file(bytes, name);
    heif_image_handle* primary = file.primary.get();
    checkPhotoSize({heif_image_handle_get_width(primary), heif_image_handle_get_height(primary)}, name);

    heif_color_profile_nclx* colours = nullptr;
    heif_image_handle_get_nclx_color_profile(primary, &colours);
    const std::optional<HighRange> highRange = heifHighRange(colours);
    if (colours)
        heif_nclx_color_profile_free(colours);
    if (highRange && heif_image_handle_get_luma_bits_per_pixel(primary) > 8)
        return decodeHighRange(primary, *highRange, name);

    const bool hasAlpha = heif_image_handle_has_alpha_channel(primary) != 0;
    heif_image* image = nullptr;
    checkHeif(heif_decode_image(primary, &image, heif_colorspace_RGB,
                                hasAlpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, nullptr),
              name);

    QImage::Format format = hasAlpha ? QImage::Format_RGBA8888 : QImage::Format_RGB888;
    if (hasAlpha && heif_image_handle_is_premultiplied_alpha(primary) != 0)
        format = QImage::Format_RGBA8888_Premultiplied;
    int stride = 0;
    uchar* plane = heif_image_get_plane(image, heif_channel_interleaved, &stride);
    const auto release = [](void* owner) { heif_image_release(static_cast<heif_image*>(owner)); };
    QImage pixels(plane, heif_image_get_width(image, heif_channel_interleaved),
                  heif_image_get_height(image, heif_channel_interleaved), stride, format, release, image);
    if (pixels.isNull()) {
        release(image);
        throw damagedPhoto(name, "it holds no pixels");
    }
    StoredPhoto photo{.pixels = std::move(pixels), .profile = heifProfile(primary), .highRange = highRange};
    if (const QByteArray brand = bytes.mid(8, 4); brand == "avis" || brand == "msf1" || brand.startsWith("hev"))
        photo.warn("The file is an animation. Its still picture was read, and its frames were skipped.",
                   "To see a frame, save it as a file of its own.");
    // A gain map is listed as a picture once nothing refers to it.
    else if (file.bytes.constData() == bytes.constData())
        photo.warnOfSkipped(heif_context_get_number_of_top_level_images(file.context.get()), "pictures");
    return photo;
}

} // namespace vitrine
