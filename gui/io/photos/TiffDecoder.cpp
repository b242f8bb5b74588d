// Qt decodes ordinary TIFF pictures. It knows nothing of signed, float or packed samples, of bands or of channel
// stacks.

#include "gui/io/photos/Levels.h"
#include "gui/io/photos/TiffFile.h"

#include <QRegularExpression>
#include <QtEndian>

#include <tiff.h>

#include <array>

namespace vitrine {
namespace {

constexpr quint32 noDataTag = 42113;
constexpr quint32 imageJSizesTag = 50838;
constexpr quint32 imageJMetadataTag = 50839;

/// What a channel adds to red, green and blue at each of its levels: [3, 256], as ImageJ stores it.
using ChannelColours = QByteArray;

ChannelColours rampTo(QRgb colour)
{
    ChannelColours ramp;
    for (const int full : {qRed(colour), qGreen(colour), qBlue(colour)}) {
        for (int level = 0; level < 256; ++level)
            ramp += char(level * full / 255);
    }
    return ramp;
}

// ImageJ's defaults: red, green, blue, grey, cyan, magenta and yellow.
QList<ChannelColours> defaultColours(int channels)
{
    constexpr std::array<QRgb, 7> colours{0xff0000, 0x00ff00, 0x0000ff, 0xffffff, 0x00ffff, 0xff00ff, 0xffff00};
    QList<ChannelColours> ramps;
    for (int channel = 0; channel < std::min<int>(channels, colours.size()); ++channel)
        ramps += rampTo(colours[channel]);
    return ramps;
}

QString imageJSetting(const TiffFile& file, const QString& key)
{
    const QString description = QString::fromLatin1(file.field(TIFFTAG_IMAGEDESCRIPTION));
    const bool isImageJ = description.startsWith("ImageJ=") || description.startsWith("SCIFIO=");
    return isImageJ ? QRegularExpression('\n' + key + "=(.*)").match(description).captured(1).trimmed() : QString();
}

// The metadata is a header, which lists a type and a count for each kind of entry, and then the entries.
QList<ChannelColours> imageJColours(const TiffFile& file)
{
    const QByteArray sizes = file.field(imageJSizesTag);
    const QByteArray metadata = file.field(imageJMetadataTag);
    const auto sizeOf = [&](qint64 entry) { return qFromUnaligned<quint32>(sizes.constData() + 4 * entry); };
    const auto word = [&](qint64 at) {
        const char* bytes = metadata.constData() + at;
        return file.isBigEndian() ? qFromBigEndian<quint32>(bytes) : qFromLittleEndian<quint32>(bytes);
    };
    if (sizes.size() < 4 || sizeOf(0) > metadata.size())
        return {};
    QList<ChannelColours> colours;
    qint64 entry = 1;
    qint64 offset = sizeOf(0);
    for (qint64 kind = 4; kind + 8 <= sizeOf(0); kind += 8) {
        for (quint32 i = 0; i < word(kind + 4) && entry < sizes.size() / 4; ++i, offset += sizeOf(entry++)) {
            if (word(kind) == qFromBigEndian<quint32>("luts") && sizeOf(entry) == 768 &&
                offset + 768 <= metadata.size())
                colours += metadata.mid(offset, 768);
        }
    }
    return colours;
}

// Which samples make the picture. Its channels are the first samples of one page, or the pages of a stack.
struct Composition {
    QList<ChannelColours> colours;
    bool isStack = false;
    bool isRgb = false;
    bool isNegative = false;
    /// TIFF's code for the sample after the channels.
    int alpha = EXTRASAMPLE_UNSPECIFIED;
};

Composition composeStack(const TiffFile& file, int channels, StoredPhoto& photo)
{
    QList<ChannelColours> colours = imageJColours(file).mid(0, channels);
    // Channels that ImageJ shows one at a time may all be grey, and could not be told apart.
    const bool hasOwn = colours.size() == channels && colours.count(colours.front()) < channels;
    if (!hasOwn)
        colours = defaultColours(channels);
    const QStringList names{"red", "green", "blue", "grey", "cyan", "magenta", "yellow"};
    photo.warn(QString("%1 channels were combined, in %2.")
                   .arg(colours.size() < channels ? QString("The first 7 of its %1").arg(channels)
                                                  : QString("Its %1").arg(channels),
                        hasOwn ? "the colours that the file gives them" : names.mid(0, channels).join(", ")),
               "For other colours or one channel alone, save an RGB copy from ImageJ.");
    return {.colours = colours, .isStack = true};
}

Composition composePage(const TiffFile& file, int photometric, StoredPhoto& photo)
{
    const int samples = file.layout().samples;
    const QByteArray extras = file.field(TIFFTAG_EXTRASAMPLES);
    const int firstExtra = extras.size() < 2 ? EXTRASAMPLE_UNSPECIFIED : qFromUnaligned<quint16>(extras.constData());
    const bool isRgb = photometric == PHOTOMETRIC_RGB && samples >= 3;
    Composition composition{.isRgb = isRgb, .isNegative = photometric == PHOTOMETRIC_MINISWHITE};
    if (isRgb ? samples > 3 : samples == 2)
        composition.alpha = firstExtra;
    // Pillow takes a fourth sample that the file does not describe for alpha.
    if (isRgb && samples == 4 && extras.isEmpty())
        composition.alpha = EXTRASAMPLE_UNASSALPHA;
    const int bands = samples - (composition.alpha == EXTRASAMPLE_UNSPECIFIED ? 0 : 1);
    composition.colours = bands == 1 ? QList{rampTo(0xffffff)} : defaultColours(std::min(bands, 3));
    if (bands > (isRgb ? 3 : 1))
        photo.warn(QString("The picture has %1 bands, and the first %2.")
                       .arg(bands)
                       .arg(bands == 2 ? "two were taken as red and green" : "three were taken as red, green and blue"),
                   "For other bands, save them as an RGB picture.");
    return composition;
}

// The value that GDAL writes where nothing was measured, as the samples hold it. NaN if there is none.
double noDataValue(const TiffFile& file)
{
    bool isGiven = false;
    const double value = QByteArray(file.field(noDataTag).constData()).toDouble(&isGiven);
    const TiffLayout layout = file.layout();
    const bool isFloat = layout.sampleFormat == SAMPLEFORMAT_IEEEFP && layout.bits == 32;
    constexpr double largest = std::numeric_limits<float>::max();
    return !isGiven ? NAN : isFloat ? float(std::clamp(value, -largest, largest)) : value;
}

// The samples are decoded once for their range and again for their levels, so that they are never all in memory.
void readSamples(TiffFile& file, const Composition& composition, StoredPhoto& photo, const QString& name)
{
    const TiffLayout layout = file.layout();
    const int channels = int(composition.colours.size());
    const bool hasAlpha = composition.alpha != EXTRASAMPLE_UNSPECIFIED;
    const double noData = noDataValue(file);
    // ImageJ stores signed 16-bit samples as unsigned ones, with a calibration that moves them back.
    const bool isUnsigned = layout.sampleFormat == SAMPLEFORMAT_UINT && imageJSetting(file, "c0").toDouble() != -32768;
    photo.profile = composition.isRgb ? file.field(TIFFTAG_ICCPROFILE) : QByteArray();
    photo.orientation = std::clamp(file.number(TIFFTAG_ORIENTATION, 1), 1, 8);
    const auto visitChannels = [&](const TiffFile::RowVisitor& visit) {
        if (!composition.isStack)
            return file.visitRows(channels + (hasAlpha ? 1 : 0), visit);
        for (int page = 0; page < channels; ++page) {
            file.turnTo(page);
            if (file.layout() != layout)
                throw damagedPhoto(name, "its channels differ in size or type");
            file.visitRows(1, [&](int, QPoint start, std::span<const double> values) { visit(page, start, values); });
        }
    };

    SampleRange range;
    visitChannels([&](int channel, QPoint, std::span<const double> values) {
        for (const double value : channel < channels ? values : values.first(0))
            range.include(value == noData ? NAN : value);
    });
    const bool isFloat = layout.sampleFormat == SAMPLEFORMAT_IEEEFP;
    const Levels ofType{0,
                        isFloat ? 1 : std::exp2(layout.bits - (layout.sampleFormat == SAMPLEFORMAT_INT ? 1 : 0)) - 1};
    Levels levels = ofType;
    if (!isUnsigned || layout.bits > 16)
        levels = stretchedLevels(range, photo);
    else if (layout.bits == 16)
        levels = levelsOfBitsInUse(range, composition.isRgb, photo);
    if (composition.isNegative)
        levels = {levels.white, levels.black};
    if (range.hasMissing)
        photo.warn("Some pixels have no value (NaN or the file's mark for no data), and were made black.",
                   "To show them otherwise, fill them in first.");

    const QImage::Format withAlpha =
        composition.alpha == EXTRASAMPLE_ASSOCALPHA ? QImage::Format_RGBA8888_Premultiplied : QImage::Format_RGBA8888;
    photo.pixels = allocatePhoto(layout.size, hasAlpha ? withAlpha : QImage::Format_RGB888, name);
    photo.pixels.fill(0);
    const int pixelBytes = hasAlpha ? 4 : 3;
    visitChannels([&](int channel, QPoint start, std::span<const double> values) {
        uchar* pixel = photo.pixels.scanLine(start.y()) + qsizetype(start.x()) * pixelBytes;
        const ChannelColours colours = composition.colours.value(channel);
        for (const double value : values) {
            if (channel == channels) {
                pixel[3] = ofType(value);
            } else if (value != noData) {
                const int level = levels(value);
                for (int part = 0; part < 3; ++part)
                    pixel[part] = std::min(255, pixel[part] + uchar(colours[256 * part + level]));
            }
            pixel += pixelBytes;
        }
    });
}

} // namespace

StoredPhoto decodeTiff(const QByteArray& bytes, const QString& name)
{
    TiffFile file(bytes, name);
    const TiffLayout layout = file.layout();
    checkPhotoSize(layout.size, name);
    const int pages = file.countPages();
    const int channels = layout.samples == 1 ? std::max(imageJSetting(file, "channels").toInt(), 1) : 1;
    if (channels > pages)
        throw damagedPhoto(name, "it has fewer pages than channels");
    const int planes = std::max(pages, imageJSetting(file, "images").toInt()) / channels;
    const int photometric = file.number(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const bool isDeepPalette = photometric == PHOTOMETRIC_PALETTE && layout.bits > 8;
    const bool isGreyOrRgb = photometric <= PHOTOMETRIC_RGB || isDeepPalette;
    const bool isOrdinary = layout.sampleFormat == SAMPLEFORMAT_UINT && (layout.bits == 1 || layout.bits == 8) &&
                            layout.samples == (photometric == PHOTOMETRIC_RGB ? 3 : 1);

    StoredPhoto photo;
    if (channels > 1)
        readSamples(file, composeStack(file, channels, photo), photo, name);
    else if (isGreyOrRgb && !isOrdinary)
        readSamples(file, composePage(file, photometric, photo), photo, name);
    else
        photo = decodeWithQt(bytes, "tiff", name);
    if (isDeepPalette && channels == 1)
        photo.warn("Its palette of over 256 colours was ignored, and its values are shown in grey.",
                   "To keep the colours, save an RGB copy.");
    photo.warnOfSkipped(planes, channels > 1 ? "slices or time points" : "pages");
    return photo;
}

} // namespace vitrine
