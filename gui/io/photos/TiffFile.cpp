#include "gui/io/photos/TiffFile.h"

#include "core/base/Memory.h"
#include "gui/io/photos/StoredPhoto.h"
#include "gui/scene/Text.h"

#include <QFloat16>
#include <QtEndian>

#include <tiffio.h>

#include <QVariant>
#include <algorithm>
#include <vector>

namespace vitrine {
namespace {

// Reduced copies come early in a file, and reading every page's tags in a long stack would be slow.
constexpr int inspectedTiffPages = 64;
constexpr auto endWasPassed = "endWasPassed";

TIFF* openTiff(QBuffer& buffer)
{
    silenceLibtiff();
    const auto read = [](thandle_t file, void* to, tmsize_t size) -> tmsize_t {
        auto& device = *static_cast<QBuffer*>(file);
        if (size > device.bytesAvailable())
            device.setProperty(endWasPassed, true);
        return std::max<qint64>(0, device.read(static_cast<char*>(to), size));
    };
    const auto seek = [](thandle_t file, toff_t offset, int whence) -> toff_t {
        auto& device = *static_cast<QBuffer*>(file);
        const toff_t target = offset + (whence == SEEK_CUR ? device.pos() : whence == SEEK_END ? device.size() : 0);
        if (target > toff_t(device.size()))
            device.setProperty(endWasPassed, true);
        return target <= toff_t(device.size()) && device.seek(qint64(target)) ? target : toff_t(-1);
    };
    const auto size = [](thandle_t file) -> toff_t { return static_cast<QBuffer*>(file)->size(); };
    const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; };
    const auto close = [](thandle_t) { return 0; };
    buffer.open(QIODevice::ReadOnly);
    return TIFFClientOpen("", "rm", &buffer, read, write, seek, close, size, nullptr, nullptr);
}

// Fills `values` from a row's samples number `first`, `first + step` and so on.
using SampleReader = void (*)(const uchar* row, qint64 first, int step, const TiffLayout&, std::span<double> values);

template <typename Sample>
void readWholeSamples(const uchar* row, qint64 first, int step, const TiffLayout&, std::span<double> values)
{
    for (double& value : values) {
        value = double(qFromUnaligned<Sample>(row + first * sizeof(Sample)));
        first += step;
    }
}

// Samples of other widths are packed from the highest bit down, except that libtiff puts 24 bits in this machine's
// order.
void readPackedSamples(const uchar* row, qint64 first, int step, const TiffLayout& layout, std::span<double> values)
{
    const int bits = layout.bits;
    for (double& value : values) {
        qint64 sample = 0;
        for (qint64 bit = first * bits; bit < (first + 1) * bits; ++bit)
            sample = sample << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
        if (bits == 24 && QSysInfo::ByteOrder == QSysInfo::LittleEndian)
            sample = qbswap(quint32(sample)) >> 8;
        const bool isNegative = layout.sampleFormat == SAMPLEFORMAT_INT && sample >> (bits - 1) != 0;
        value = double(isNegative ? sample - (qint64(1) << bits) : sample);
        first += step;
    }
}

SampleReader sampleReader(const TiffLayout& layout)
{
    if (layout.sampleFormat == SAMPLEFORMAT_IEEEFP) {
        switch (layout.bits) {
        case 16: return readWholeSamples<qfloat16>;
        case 32: return readWholeSamples<float>;
        case 64: return readWholeSamples<double>;
        default: return nullptr;
        }
    }
    const bool isSigned = layout.sampleFormat == SAMPLEFORMAT_INT;
    if (!isSigned && layout.sampleFormat != SAMPLEFORMAT_UINT)
        return nullptr;
    switch (layout.bits) {
    case 8: return isSigned ? readWholeSamples<qint8> : readWholeSamples<quint8>;
    case 16: return isSigned ? readWholeSamples<qint16> : readWholeSamples<quint16>;
    case 32: return isSigned ? readWholeSamples<qint32> : readWholeSamples<quint32>;
    case 64: return isSigned ? readWholeSamples<qint64> : readWholeSamples<quint64>;
    default: return layout.bits > 0 && layout.bits < 32 ? readPackedSamples : nullptr;
    }
}

int tiffLength(TIFF* file, quint32 tag)
{
    quint32 length = 0;
    TIFFGetFieldDefaulted(file, tag, &length);
    return int(std::min<quint32>(length, INT_MAX));
}

} // namespace

void silenceLibtiff()
{
    [[maybe_unused]] static const bool silenced = (TIFFSetWarningHandler(nullptr), TIFFSetErrorHandler(nullptr), true);
}

TiffFile::TiffFile(const QByteArray& bytes, QString name) : m_name(std::move(name)), m_tiff(nullptr, TIFFClose)
{
    m_buffer.setData(bytes);
    m_tiff.reset(openTiff(m_buffer));
    if (!m_tiff)
        throw damagedPhoto(m_name, "it is not valid TIFF");
    if (const int compression = number(TIFFTAG_COMPRESSION, COMPRESSION_NONE); !TIFFIsCODECConfigured(compression))
        throw makeError(
            Error::Code::Photo, m_name,
            QString("This system's libtiff cannot decode the file's compression (number %1).").arg(compression),
            "Save it uncompressed, or with LZW or Deflate.");
}

int TiffFile::countPages()
{
    // OME writes its description last. Without it, channels would pass for pages.
    if (m_buffer.property(endWasPassed).toBool() && field(TIFFTAG_IMAGEDESCRIPTION).isEmpty() &&
        !TIFFLastDirectory(m_tiff.get()))
        throw cutOffPhoto(m_name);
    int pages = int(TIFFNumberOfDirectories(m_tiff.get()));
    if (pages <= 1)
        return 1;
    for (int page = 1; page < inspectedTiffPages && TIFFSetDirectory(m_tiff.get(), page); ++page) {
        if ((tiffLength(m_tiff.get(), TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0)
            --pages;
    }
    turnTo(0);
    return pages;
}

void TiffFile::turnTo(int page)
{
    if (!TIFFSetDirectory(m_tiff.get(), page))
        throw damagedPhoto(m_name, QString("page %1 cannot be read").arg(page + 1));
}

TiffLayout TiffFile::layout() const
{
    const int format = number(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    return {{tiffLength(m_tiff.get(), TIFFTAG_IMAGEWIDTH), tiffLength(m_tiff.get(), TIFFTAG_IMAGELENGTH)},
            number(TIFFTAG_SAMPLESPERPIXEL, 1),
            number(TIFFTAG_BITSPERSAMPLE, 1),
            format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : format};
}

int TiffFile::number(quint32 tag, int otherwise) const
{
    quint16 value = 0;
    return TIFFGetField(m_tiff.get(), tag, &value) ? value : otherwise;
}

QByteArray TiffFile::field(quint32 tag) const
{
    // What TIFFGetField takes depends on the tag, and on whether this version of libtiff knows it.
    const TIFFField* kind = TIFFFindField(m_tiff.get(), tag, TIFF_ANY);
    const char* data = nullptr;
    if (!kind)
        return {};
    if (!TIFFFieldPassCount(kind))
        return TIFFFieldDataType(kind) == TIFF_ASCII && TIFFGetField(m_tiff.get(), tag, &data) ? data : "";
    quint16 shortCount = 0;
    quint32 longCount = 0;
    if (TIFFFieldReadCount(kind) == TIFF_VARIABLE2)
        TIFFGetField(m_tiff.get(), tag, &longCount, &data);
    else
        TIFFGetField(m_tiff.get(), tag, &shortCount, &data);
    return {data, (qsizetype(longCount) + shortCount) * TIFFDataWidth(TIFFFieldDataType(kind))};
}

QByteArray TiffFile::palette() const
{
    const quint16* red = nullptr;
    const quint16* green = nullptr;
    const quint16* blue = nullptr;
    const int bits = layout().bits;
    QByteArray levels;
    if (bits > 16 || !TIFFGetField(m_tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue))
        return levels;
    for (const quint16* colour : {red, green, blue})
        std::transform(colour, colour + (1 << bits), std::back_inserter(levels),
                       [](quint16 level) { return char(level >> 8); });
    return levels;
}

bool TiffFile::isBigEndian() const
{
    return m_buffer.data().startsWith("MM");
}

void TiffFile::visitRows(int samples, const RowVisitor& visit)
{
    TIFF* const file = m_tiff.get();
    const TiffLayout page = layout();
    const SampleReader read = sampleReader(page);
    if (!read)
        throw makeError(Error::Code::Photo, m_name,
                        QString("Vitrine does not read TIFF samples that are %1 of %2 bits.")
                            .arg(page.sampleFormat > SAMPLEFORMAT_VOID ? "complex numbers" : "numbers")
                            .arg(page.bits),
                        "Save it with integers or 32-bit floats.");
    const bool isTiled = TIFFIsTiled(file) != 0;
    const bool isPlanar = number(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    const int step = isPlanar ? 1 : page.samples;
    const qint64 blockWidth = isTiled ? tiffLength(file, TIFFTAG_TILEWIDTH) : page.size.width();
    const qint64 blockHeight = tiffLength(file, isTiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    const qint64 blockBytes = isTiled ? TIFFTileSize(file) : TIFFStripSize(file);
    const qint64 rowBytes = (blockWidth * step * page.bits + 7) / 8;
    if (blockHeight < 1 || rowBytes < 1 || blockBytes < rowBytes)
        throw damagedPhoto(m_name, "it is not valid TIFF");
    requireMemory(blockBytes, m_name.toStdString(), "Open a smaller copy.");
    QByteArray block(blockBytes, Qt::Uninitialized);
    std::vector<double> values;

    const auto visitBlock = [&](int plane, int left, int top) {
        const quint32 index = isTiled ? TIFFComputeTile(file, left, top, 0, plane) : TIFFComputeStrip(file, top, plane);
        const int rows = int(std::min<qint64>(blockHeight, page.size.height() - top));
        // A sparse file leaves out the blocks that hold no data.
        int failed = 0;
        const bool isLeftOut = TIFFGetStrileByteCountWithErr(file, index, &failed) == 0 && !failed;
        const auto decode = isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        if (!isLeftOut && decode(file, index, block.data(), blockBytes) / rowBytes < rows)
            throw damagedPhoto(m_name, "it is not valid TIFF");
        values.assign(std::min<qint64>(blockWidth, page.size.width() - left), NAN);
        for (int y = 0; y < rows; ++y) {
            for (int sample = 0; sample < (isPlanar ? 1 : samples); ++sample) {
                if (!isLeftOut)
                    read(reinterpret_cast<const uchar*>(block.constData()) + y * rowBytes, sample, step, page, values);
                visit(plane + sample, {left, top + y}, values);
            }
        }
    };
    for (int plane = 0; plane < (isPlanar ? samples : 1); ++plane) {
        for (qint64 top = 0; top < page.size.height(); top += blockHeight) {
            for (qint64 left = 0; left < page.size.width(); left += blockWidth)
                visitBlock(plane, int(left), int(top));
        }
    }
}

} // namespace vitrine
