#include "gui/io/Text.h"
#include "gui/io/photos/HeifGainMap.h"
#include "gui/io/photos/StoredPhoto.h"

#include <QColorSpace>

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

} // namespace

// libheif applies the container's rotation. An EXIF tag in such a file only repeats it.
StoredPhoto decodeHeif(const QByteArray& bytes, const QString& name)
{
#if LIBHEIF_NUMERIC_VERSION >= 0x010d0000
    static const heif_error started = heif_init(nullptr);
    checkHeif(started, name);
#endif
    const QByteArray file = withoutGainMapReferences(bytes);
    const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(), heif_context_free);
    checkHeif(heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr), name);

    heif_image_handle* primary = nullptr;
    checkHeif(heif_context_get_primary_image_handle(context.get(), &primary), name);
    const std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> handle(primary,
                                                                                          heif_image_handle_release);
    checkPhotoSize({heif_image_handle_get_width(primary), heif_image_handle_get_height(primary)}, name);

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
    StoredPhoto photo{.pixels = std::move(pixels), .profile = heifProfile(primary)};
    if (const QByteArray brand = bytes.mid(8, 4); brand == "avis" || brand == "msf1" || brand.startsWith("hev"))
        photo.warn("The file is an animation. Its still picture was read, and its frames were skipped.",
                   "To see a frame, save it as a file of its own.");
    // A gain map is listed as a picture once nothing refers to it.
    else if (file.constData() == bytes.constData())
        photo.warnOfSkipped(heif_context_get_number_of_top_level_images(context.get()), "pictures");
    return photo;
}

} // namespace vitrine
