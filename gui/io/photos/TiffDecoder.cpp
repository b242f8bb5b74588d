// Qt decodes ordinary TIFF pictures. It knows nothing of signed, float or packed samples, of bands or of channel
// stacks.

#include "gui/io/photos/Levels.h"
#include "gui/io/photos/OmeMetadata.h"
#include "gui/io/photos/TiffFile.h"
#include "gui/scene/Text.h"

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

// Which samples make the picture. Its channels are samples of one page, or pages of a stack.
struct Composition {
    QList<ChannelColours> colours; ///< Empty for a channel that is left out.
    QList<int> pages;              ///< One for each channel, in a stack.
    bool isRgb = false;
    bool isNegative = false;
    /// TIFF's code for the sample after the channels.
    int alpha = EXTRASAMPLE_UNSPECIFIED;
};

/// The colours of the bands that the user chose. Where there is no choice yet, it asks.
QList<ChannelColours> chosenColours(int bands, const PhotoOptions& options, const QString& name)
{
    if (options.bands.empty()) {
        const QString text =
            QString("The picture has %1 bands, and its file does not say which are red, green and blue.").arg(bands);
        throw Error(name.toStdString(), {{"bands", text.toStdString(), bands == 2 ? "1,2" : "1,2,3"}});
    }
    const int highest = std::ranges::max(options.bands);
    if (highest > bands)
        throw makeError(Error::Code::Usage, name, QString("The picture has no band %1.").arg(highest),
                        QString("Choose from 1 to %1.").arg(bands));
    QList<QRgb> colours(highest);
    for (std::size_t i = 0; i < options.bands.size(); ++i)
        colours[options.bands[i] - 1] |= options.bands.size() == 1 ? 0xffffff : 0xff0000 >> 8 * i;
    QList<ChannelColours> ramps;
    for (const QRgb colour : colours)
        ramps += colour == 0 ? ChannelColours() : rampTo(colour);
    return ramps;
}

QList<ChannelColours> stackColours(QList<ChannelColours> own, int channels, const PhotoOptions& options,
                                   const QString& name)
{
    // Channels that are shown one at a time may all be grey, and could not be told apart.
    const bool hasOwn = own.size() == channels && own.count(own.front()) < channels;
    const bool hasDefaults = defaultColours(channels).size() == channels || options.guessesAsBefore();
    if (!options.bands.empty() || (!hasOwn && !hasDefaults))
        return chosenColours(channels, options, name);
    return hasOwn ? own : defaultColours(channels);
}

Composition composePage(const TiffFile& file, int photometric, const PhotoOptions& options, const QString& name)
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
    const bool hasAlpha = composition.alpha != EXTRASAMPLE_UNSPECIFIED;
    const int bands = samples - int(hasAlpha);
    const bool isPlain = isRgb || bands == 3 || options.guessesAsBefore();
    if (bands == 1)
        composition.colours = {rampTo(0xffffff)};
    else if (hasAlpha || (isPlain && options.bands.empty()))
        composition.colours = defaultColours(std::min(bands, 3));
    else
        composition.colours = chosenColours(bands, options, name);
    return composition;
}

/// The white of a 16-bit page that declares fewer bits, or 0.
double declaredWhiteOf(const TiffFile& file, const StoredPhoto& photo)
{
    if (photo.significantBits >= 8 && photo.significantBits < 16)
        return (1 << photo.significantBits) - 1;
    // Some writers note the highest value that happens to occur, which is no depth.
    const int highest = file.number(TIFFTAG_MAXSAMPLEVALUE, 0);
    const bool isDepth = highest >= 255 && highest < 65535 && (highest & (highest + 1)) == 0;
    return isDepth ? highest : photo.profile.isEmpty() ? 0 : 65535;
}

void readDeepPalette(TiffFile& file, StoredPhoto& photo, const QString& name)
{
    const QByteArray palette = file.palette();
    const qsizetype entries = palette.size() / 3;
    photo.orientation = std::clamp(file.number(TIFFTAG_ORIENTATION, 1), 1, 8);
    photo.pixels = allocatePhoto(file.layout().size, QImage::Format_RGB888, name);
    file.visitRows(1, [&](int, QPoint start, std::span<const double> values) {
        uchar* pixel = photo.pixels.scanLine(start.y()) + qsizetype(start.x()) * 3;
        for (const double value : values) {
            const auto index = qsizetype(std::fmin(std::fmax(value, 0), double(entries - 1)));
            for (int part = 0; part < 3; ++part)
                *pixel++ = palette[part * entries + index];
        }
    });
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
void readSamples(TiffFile& file, const Composition& composition, StoredPhoto& photo, const PhotoOptions& options,
                 const QString& name)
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
        if (composition.pages.isEmpty())
            return file.visitRows(channels + (hasAlpha ? 1 : 0), visit);
        for (int channel = 0; channel < channels; ++channel) {
            file.turnTo(composition.pages[channel]);
            if (file.layout() != layout)
                throw damagedPhoto(name, "its channels differ in size or type");
            file.visitRows(1,
                           [&](int, QPoint start, std::span<const double> values) { visit(channel, start, values); });
        }
    };

    const double declaredWhite = declaredWhiteOf(file, photo);
    SampleRange range;
    visitChannels([&](int channel, QPoint, std::span<const double> values) {
        for (const double value : composition.colours.value(channel).isEmpty() ? values.first(0) : values)
            range.include(value == noData ? NAN : value);
    });
    const bool isFloat = layout.sampleFormat == SAMPLEFORMAT_IEEEFP;
    const Levels ofType{0,
                        isFloat ? 1 : std::exp2(layout.bits - (layout.sampleFormat == SAMPLEFORMAT_INT ? 1 : 0)) - 1};
    Levels levels = ofType;
    if (!isUnsigned || layout.bits > 16)
        levels = chooseLevels({isFloat ? DeepSamples::Type::Float : DeepSamples::Type::Other, range}, options, name);
    else if (layout.bits == 16)
        levels = chooseLevels({DeepSamples::Type::Unsigned16, range, declaredWhite, composition.isRgb}, options, name);
    else if (layout.bits > 8 && !options.guessesAsBefore())
        levels = chooseLevels({DeepSamples::Type::Unsigned16, range, ofType.white}, options, name);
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
            } else if (value != noData && !colours.isEmpty()) {
                const int level = levels(value);
                for (int part = 0; part < 3; ++part)
                    pixel[part] = std::min(255, pixel[part] + uchar(colours[256 * part + level]));
            }
            pixel += pixelBytes;
        }
    });
}

} // namespace

StoredPhoto decodeTiff(const QByteArray& bytes, const QString& name, const PhotoOptions& options)
{
    TiffFile file(bytes, name);
    const int pages = file.countPages();
    const bool hasOneSample = file.layout().samples == 1;
    const std::optional<OmeImage> ome =
        options.guessesAsBefore() ? std::nullopt : readOmeImage(file.field(TIFFTAG_IMAGEDESCRIPTION));
    const int channels = !hasOneSample ? 1 : ome ? ome->channels : std::max(imageJSetting(file, "channels").toInt(), 1);
    if (channels > pages && ome)
        throw makeError(Error::Code::Photo, name,
                        "The channels of this OME-TIFF lie in other files, which is not supported.",
                        "Save all of them in one file.");
    if (channels > pages)
        throw damagedPhoto(name, "it has fewer pages than channels");
    const int planes = ome && hasOneSample ? std::min(ome->slices * ome->times, pages / channels)
                                           : std::max(pages, imageJSetting(file, "images").toInt()) / channels;

    StoredPhoto photo{.significantBits = ome ? ome->significantBits : 0};
    const int plane = photo.chooseFrame(planes, channels > 1 ? "slices or time points" : "pages", options, name);
    if (channels > 1) {
        checkPhotoSize(file.layout().size, name);
        QList<ChannelColours> own = imageJColours(file).mid(0, channels);
        for (const QRgb colour : ome ? ome->colours : QList<QRgb>())
            own += rampTo(colour);
        Composition stack{stackColours(own, channels, options, name)};
        for (int channel = 0; channel < channels; ++channel)
            stack.pages += ome ? ome->pageOf(channel, plane) : plane * channels + channel;
        readSamples(file, stack, photo, options, name);
        return photo;
    }

    if (plane > 0)
        file.turnTo(plane);
    const TiffLayout layout = file.layout();
    checkPhotoSize(layout.size, name);
    const int photometric = file.number(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const bool isDeepPalette = photometric == PHOTOMETRIC_PALETTE && layout.bits > 8;
    const bool isOrdinary = layout.sampleFormat == SAMPLEFORMAT_UINT && (layout.bits == 1 || layout.bits == 8) &&
                            layout.samples == (photometric == PHOTOMETRIC_RGB ? 3 : 1);
    if (isDeepPalette && !file.palette().isEmpty() && !options.guessesAsBefore()) {
        readDeepPalette(file, photo, name);
    } else if ((photometric <= PHOTOMETRIC_RGB || isDeepPalette) && !isOrdinary) {
        readSamples(file, composePage(file, photometric, options, name), photo, options, name);
    } else {
        const StoredPhoto plain = decodeWithQt(bytes, "tiff", name, options, plane);
        photo.pixels = plain.pixels;
        photo.profile = plain.profile;
    }
    return photo;
}

} // namespace vitrine
