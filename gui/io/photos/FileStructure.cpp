// Qt ignores EXIF in PNG and WebP, drops profiles that it cannot apply itself, takes a cut-off BMP or GIF for a whole
// one, and refuses a PNG that lacks only its ending.

#include "gui/io/photos/FileStructure.h"
#include "gui/io/photos/PngChunks.h"

#include <algorithm>

namespace vitrine {
namespace {

// Gives a file without IEND a proper ending, if the compressed pixels, whose first chunk is at `start`, are all there.
bool endPng(QByteArray& bytes, qint64 start)
{
    QByteArray data;
    for (qint64 at = start; bytes.mid(at + 4, 4) == "IDAT";) {
        const qint64 length = qFromBigEndian<quint32>(bytes.constData() + at);
        data += bytes.mid(at + 8, length);
        at += length + 12;
    }
    // Without zlib's header of two bytes, since the checksum that follows the stream may be lost too.
    z_stream stream{};
    if (data.size() < 2 || inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return false;
    stream.next_in = reinterpret_cast<uchar*>(data.data()) + 2;
    stream.avail_in = data.size() - 2;
    std::vector<uchar> rows(1 << 16);
    uLong checksum = 1;
    int status = Z_OK;
    while (status == Z_OK) {
        stream.next_out = rows.data();
        stream.avail_out = rows.size();
        status = inflate(&stream, Z_NO_FLUSH);
        checksum = adler32(checksum, rows.data(), rows.size() - stream.avail_out);
    }
    const QByteArray keptChecksum = data.right(stream.avail_in).left(4);
    data.chop(stream.avail_in);
    inflateEnd(&stream);
    if (status != Z_STREAM_END || !pngWord(checksum).startsWith(keptChecksum))
        return false;
    bytes = bytes.left(start) + pngChunk("IDAT" + data + pngWord(checksum)) + pngChunk("IEND");
    return true;
}

// Each chunk is a length, a type, the data and a checksum.
bool readPngChunks(QByteArray& bytes, StoredPhoto& photo, const QString& name)
{
    if (bytes.size() >= 8 && !bytes.startsWith("\x89PNG\r\n\x1a\n"))
        throw damagedPhoto(name, "it was copied as text");
    qint64 pixelsStart = 0;
    for (qint64 at = 8; at + 12 <= bytes.size();) {
        const qint64 length = qFromBigEndian<quint32>(bytes.constData() + at);
        const QByteArray type = bytes.mid(at + 4, 4);
        if (type == "IEND" && bytes.mid(at, 12) == pngChunk("IEND"))
            return true;
        if (type == "IDAT" && pixelsStart == 0)
            pixelsStart = at;
        if (type == "IEND" || type[0] < 'A' || at + length + 12 > bytes.size())
            break;
        // libpng would find this too, but Qt lets it print its own line. A capital marks a chunk that the pixels need.
        const auto* checked = reinterpret_cast<const uchar*>(bytes.constData()) + at + 4;
        if (type[0] < 'a' && crc32_z(0, checked, length + 4) != qFromBigEndian<quint32>(checked + length + 4))
            throw damagedPhoto(name, "a checksum is wrong");
        if (type == "acTL" && length >= 4)
            photo.warnOfSkipped(qFromBigEndian<quint32>(bytes.constData() + at + 8), "frames");
        if (type == "tEXt" && bytes.mid(at, length + 12) == burnedInTextChunk())
            photo.warnOfBurnedInText();
        if (type == "sBIT" && length >= 1)
            photo.significantBits = uchar(bytes[at + 8]);
        if (type == "cICP" && length >= 2)
            photo.highRange = highRangeOf(uchar(bytes[at + 8]), uchar(bytes[at + 9]));
        if (type == "eXIf")
            photo.orientation = exifOrientation(bytes.mid(at + 8, length));
        if (type == "iCCP" && photo.profile.isEmpty()) {
            // A name, a zero and a method come before the zlib stream. qUncompress wants a guess at the size there.
            const QByteArray data = bytes.mid(at + 8, length);
            photo.profile = qUncompress(QByteArray("\0\0\x10\0", 4) + data.mid(data.indexOf('\0') + 2));
            // Left in, the commonest sRGB profile makes libpng print a warning.
            if (!photo.profile.isEmpty()) {
                bytes.remove(at, length + 12);
                continue;
            }
        }
        at += length + 12;
    }
    return pixelsStart > 0 && endPng(bytes, pixelsStart);
}

// Each chunk is a type, a length and the data, padded to an even size. Returns whether all of them are there.
bool readWebpChunks(const QByteArray& bytes, StoredPhoto& photo)
{
    int frames = 0;
    for (qint64 at = 12; at + 8 <= bytes.size();) {
        const QByteArray type = bytes.mid(at, 4);
        const qint64 length = qFromLittleEndian<quint32>(bytes.data() + at + 4);
        if (type == "EXIF")
            photo.orientation = exifOrientation(bytes.mid(at + 8, length));
        if (type == "ICCP")
            photo.profile = bytes.mid(at + 8, length);
        if (type == "ANMF")
            ++frames;
        at += 8 + length + length % 2;
    }
    photo.warnOfSkipped(frames, "frames");
    return qint64(qFromLittleEndian<quint32>(bytes.data() + 4)) + 8 <= bytes.size();
}

// Many writers get the sizes in the header wrong, so the rows are counted instead.
bool readBmpHeader(QByteArray& bytes)
{
    const QByteArray header = bytes.left(34).leftJustified(34, 0);
    const auto word = [&](int at) -> qint64 { return qFromLittleEndian<quint16>(header.constData() + at); };
    const auto number = [&](int at) -> qint64 { return qFromLittleEndian<qint32>(header.constData() + at); };
    const bool isOs2 = number(14) == 12;
    const bool isRunLength = !isOs2 && (number(30) == 1 || number(30) == 2);
    if (isRunLength)
        return number(2) <= bytes.size() || bytes.right(4).contains(QByteArrayView("\0\1", 2));
    const qint64 rowBytes = ((isOs2 ? word(18) * word(24) : number(18) * word(28)) + 7) / 8;
    const qint64 rows = isOs2 ? word(20) : std::abs(number(22));
    const qint64 padding = -rowBytes & 3;
    const qint64 held = bytes.size() - std::max(number(10), 14 + number(14));
    if (rowBytes < 1 || (held + padding) / (rowBytes + padding) < rows)
        return false;
    // Qt drops a last row that lacks its padding.
    if (held / (rowBytes + padding) < rows)
        bytes.append(padding, 0);
    return true;
}

// After the header come extensions and frames. Each ends in blocks that start with their length, the last one empty.
bool readGifBlocks(const QByteArray& bytes, StoredPhoto& photo)
{
    const auto byte = [&](qint64 at) { return at < bytes.size() ? uchar(bytes[at]) : 0; };
    const auto paletteBytes = [](int flags) { return (flags & 0x80) != 0 ? 6 << (flags & 7) : 0; };
    int frames = 0;
    for (qint64 at = 13 + paletteBytes(byte(10)); at < bytes.size() && byte(at) != ';'; ++at) {
        const bool isFrame = byte(at) == ',';
        if (!isFrame && byte(at) != '!')
            continue;
        at += isFrame ? 11 + paletteBytes(byte(at + 9)) : 2;
        while (byte(at) != 0)
            at += 1 + byte(at);
        if (isFrame && at < bytes.size())
            ++frames;
    }
    photo.warnOfSkipped(frames, "frames");
    return frames > 0;
}

} // namespace

bool readStructure(QByteArray& bytes, const QByteArray& format, StoredPhoto& photo, const QString& name)
{
    if (format == "png")
        return readPngChunks(bytes, photo, name);
    if (format == "webp")
        return readWebpChunks(bytes, photo);
    if (format == "bmp")
        return readBmpHeader(bytes);
    if (format == "gif")
        return readGifBlocks(bytes, photo);
    return true;
}

} // namespace vitrine
