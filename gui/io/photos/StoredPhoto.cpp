#include "gui/io/photos/StoredPhoto.h"

#include "core/base/Parallel.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/scene/Text.h"

#include <lcms2.h>
#include <libexif/exif-data.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace vitrine {
namespace {

// Strips keep every intermediate copy small, and a quarter turn within the processor's cache.
constexpr int stripRows = 32;

using ColourTransform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;

// Null where there is no profile, or one that is broken or does not describe these pixels.
ColourTransform transformToSrgb(const StoredPhoto& photo)
{
    using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
    ColourTransform transform(nullptr, cmsDeleteTransform);
    if (photo.profile.isEmpty())
        return transform;
    const Profile source(cmsOpenProfileFromMem(photo.profile.data(), photo.profile.size()), cmsCloseProfile);
    const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    if (source)
        transform.reset(cmsCreateTransform(source.get(), photo.isCmyk ? TYPE_CMYK_8_REV : TYPE_RGBA_8, srgb.get(),
                                           TYPE_RGBA_8, INTENT_PERCEPTUAL, 0));
    return transform;
}

QImage rgbaStrip(const QImage& pixels, int top)
{
    QImage strip = pixels.copy(0, top, pixels.width(), std::min(stripRows, pixels.height() - top));
    if (strip.depth() < 64)
        return std::move(strip).convertToFormat(QImage::Format_RGBA8888);

    // Qt would round 16-bit colour. Pillow, which prepares photos for the models' own libraries, keeps the high byte.
    strip.convertTo(QImage::Format_RGBA64);
    QImage narrow(strip.size(), QImage::Format_RGBA8888);
    const auto* samples = reinterpret_cast<const quint16*>(strip.constBits());
    std::transform(samples, samples + narrow.sizeInBytes(), narrow.bits(), [](quint16 value) { return value >> 8; });
    return narrow;
}

void convertToSrgb(QImage& strip, const ColourTransform& transform, bool isCmyk)
{
    uchar* const begin = strip.bits();
    if (transform)
        cmsDoTransform(transform.get(), begin, begin, strip.width() * strip.height());
    if (!isCmyk)
        return;
    for (uchar* pixel = begin; pixel != begin + strip.sizeInBytes(); pixel += 4) {
        if (!transform)
            std::transform(pixel, pixel + 3, pixel, [&](int value) { return (value * pixel[3] + 127) / 255; });
        pixel[3] = 255;
    }
}

// The stored pixel (x, y) belongs at origin + x * stepX + y * stepY.
struct Placement {
    uchar* origin;
    qsizetype stepX;
    qsizetype stepY;
};

Placement placementIn(QImage& upright, int orientation)
{
    uchar* origin = upright.bits();
    qsizetype across = 3;
    qsizetype down = upright.bytesPerLine();
    if (orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7) {
        origin += (upright.width() - 1) * across;
        across = -across;
    }
    if (orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8) {
        origin += (upright.height() - 1) * down;
        down = -down;
    }
    return orientation < 5 ? Placement{origin, across, down} : Placement{origin, down, across};
}

void mapTones(StoredPhoto& photo, const QString& name)
{
    const ToneMap map(photo.highRange.value_or(HighRange()));
    QImage mapped = allocatePhoto(photo.pixels.size(), QImage::Format_RGBA8888, name);
    const int width = mapped.width();
    uchar* const first = mapped.bits();
    parallelFor(mapped.height(), [&](int y) {
        const QImage row = photo.pixels.copy(0, y, width, 1).convertToFormat(QImage::Format_RGBA64);
        const auto* samples = reinterpret_cast<const quint16*>(row.constBits());
        uchar* pixel = first + qsizetype(4) * width * y;
        for (int x = 0; x < width; ++x, samples += 4, pixel += 4) {
            map.apply(samples, 4, 1, pixel);
            pixel[3] = samples[3] >> 8;
        }
    });
    photo.pixels = std::move(mapped);
    photo.profile.clear();
}

/// Whether the picture is partly transparent, and nine tenths of what shows would vanish on white.
bool isWhiteDrawing(const StoredPhoto& photo)
{
    if (photo.isCmyk || !photo.pixels.hasAlphaChannel())
        return false;
    constexpr int nearlyWhite = 240;
    qint64 covered = 0;
    qint64 white = 0;
    for (int top = 0; top < photo.pixels.height(); top += stripRows) {
        const QImage strip = rgbaStrip(photo.pixels, top);
        for (const uchar* pixel = strip.constBits(); pixel != strip.constBits() + strip.sizeInBytes(); pixel += 4) {
            covered += pixel[3];
            white += std::min({pixel[0], pixel[1], pixel[2]}) >= nearlyWhite ? pixel[3] : 0;
        }
    }
    // A page with rounded corners is nearly all covered, and is no drawing.
    const double whole = 255.0 * photo.pixels.width() * photo.pixels.height();
    return white > 0 && 10 * white >= 9 * covered &&
           (white == covered ? double(covered) < whole : double(covered) < 0.9 * whole);
}

void placeOn(int ground, const QImage& strip, int top, Placement placement)
{
    const uchar* const pixels = strip.constBits();
    const qsizetype width = strip.width();
    const qsizetype height = strip.height();
    for (qsizetype left = 0; left < width; left += stripRows) {
        const qsizetype right = std::min(width, left + stripRows);
        for (qsizetype y = 0; y < height; ++y) {
            for (qsizetype x = left; x < right; ++x) {
                const uchar* from = pixels + 4 * (y * width + x);
                uchar* to = placement.origin + x * placement.stepX + (top + y) * placement.stepY;
                const int alpha = from[3];
                if (alpha == 255)
                    std::memcpy(to, from, 3);
                else
                    std::transform(from, from + 3, to,
                                   [=](int value) { return (value * alpha + ground * (255 - alpha) + 127) / 255; });
            }
        }
    }
}

} // namespace

void StoredPhoto::warn(const QString& cause, const QString& remedy)
{
    warnings.push_back({{}, cause.toStdString(), remedy.toStdString()});
}

void StoredPhoto::warnOfBurnedInText()
{
    warnings.push_back(
        {{}, "The file says that text in the picture itself identifies the patient.", {}, Warning::Code::BurnedInText});
}

void StoredPhoto::warnOfSkipped(qint64 pictures, const QString& kind)
{
    if (pictures > 1)
        warn(QString("The file holds %1 %2. The first was read, and the others were skipped.").arg(pictures).arg(kind),
             "To see another, save it as a file of its own.");
}

int StoredPhoto::chooseFrame(int count, const QString& kind, const PhotoOptions& options, const QString& name)
{
    frames = count;
    if (count <= 1)
        return 0;
    if (options.frame > count)
        throw makeError(Error::Code::Usage, name, QString("The file has no frame %1.").arg(options.frame),
                        QString("Choose one from 1 to %1.").arg(count));
    if (options.frame == 0)
        warn(QString("The file holds %1 %2. The first was read, and the others were skipped.").arg(count).arg(kind),
             "Choose another with --frame, or under Picture settings in the window.");
    return std::max(options.frame, 1) - 1;
}

QImage toDisplayRgb(StoredPhoto photo, const QString& name, const PhotoOptions& options)
{
    if (photo.highRange)
        mapTones(photo, name);
    const int ground = !options.guessesAsBefore() && isWhiteDrawing(photo) ? 0 : 255;
    const ColourTransform transform = transformToSrgb(photo);
    const QSize size = photo.pixels.size();
    const bool inPlace = photo.orientation == 1 && photo.pixels.format() == QImage::Format_RGB888;
    if (inPlace && !transform)
        return std::move(photo.pixels);

    QImage upright = inPlace
                         ? std::move(photo.pixels)
                         : allocatePhoto(photo.orientation < 5 ? size : size.transposed(), QImage::Format_RGB888, name);
    const Placement placement = placementIn(upright, photo.orientation);
    const QImage& source = inPlace ? upright : photo.pixels;
    parallelFor((size.height() + stripRows - 1) / stripRows, [&](int index) {
        QImage strip = rgbaStrip(source, index * stripRows);
        convertToSrgb(strip, transform, photo.isCmyk);
        placeOn(ground, strip, index * stripRows, placement);
    });
    return upright;
}

int exifOrientation(const QByteArray& exif)
{
    // libexif needs JPEG's prefix, which PNG and WebP leave out.
    const QByteArray prefix("Exif\0\0", 6);
    const QByteArray block = exif.startsWith(prefix) ? exif : prefix + exif;
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
        exif_data_new_from_data(reinterpret_cast<const uchar*>(block.data()), block.size()), exif_data_unref);
    const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (!entry || entry->size < 2)
        return 1;
    const ExifByteOrder order = exif_data_get_byte_order(data.get());
    const ExifLong value =
        entry->format == EXIF_FORMAT_LONG ? exif_get_long(entry->data, order) : exif_get_short(entry->data, order);
    return value >= 1 && value <= 8 ? int(value) : 1;
}

void checkPhotoSize(QSize size, const QString& name)
{
    if (qint64(size.width()) * size.height() > maxPhotoPixels)
        throw makeError(Error::Code::Limit, name,
                        QString("The photo has %1 x %2 pixels, and the limit is %3 megapixels.")
                            .arg(size.width())
                            .arg(size.height())
                            .arg(maxPhotoPixels / 1'000'000),
                        "Open a smaller copy.");
}

QImage allocatePhoto(QSize size, QImage::Format format, const QString& name)
{
    checkPhotoSize(size, name);
    QImage image(size, format);
    if (image.isNull())
        throw makeError(Error::Code::Limit, name, "The photo does not fit in memory.", "Open a smaller copy.");
    return image;
}

Error cutOffPhoto(const QString& name)
{
    return makeError(Error::Code::Photo, name, "The photo is cut off before its end.", "Copy or download it again.");
}

Error damagedPhoto(const QString& name, const QString& detail)
{
    return makeError(Error::Code::Photo, name, "The photo is damaged or cut off (" + detail + ").",
                     "Copy it again, or save it anew as JPEG or PNG.");
}

} // namespace vitrine
