#include "gui/io/photos/SharedPhoto.h"

#include "gui/io/photos/PngChunks.h"
#include "gui/io/photos/StoredPhoto.h"
#include "gui/scene/Text.h"

#include <QBuffer>

#include <algorithm>

// Each function that strips a file keeps only the parts that it knows. It gives nothing where the file is not laid out
// as it expects, and the pixels are then saved anew.

namespace vitrine {
namespace {

/// An EXIF block of that one tag.
QByteArray exifOfOrientation(int orientation)
{
    return QByteArray("MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", 19) + char(orientation) + QByteArray(6, '\0');
}

QByteArray jpegSegment(uchar marker, const QByteArray& data)
{
    return QByteArray("\xff") + char(marker) + pngWord(data.size() + 2).right(2) + data;
}

QByteArray keptOfJpegSegment(uchar marker, const QByteArray& data)
{
    constexpr uchar jfif = 0xe0, exif = 0xe1, profile = 0xe2, adobe = 0xee;
    if (marker == jfif && data.startsWith(QByteArrayView("JFIF\0", 5)) &&
        data.size() >= 14) // The JFIF header is kept without its thumbnail.
        return jpegSegment(marker, data.left(12) + QByteArray(2, '\0'));
    if (marker == exif && data.startsWith("Exif"))
        return jpegSegment(marker, QByteArray("Exif\0\0", 6) + exifOfOrientation(exifOrientation(data)));
    const bool decidesColours =
        (marker == profile && data.startsWith("ICC_PROFILE")) || (marker == adobe && data.startsWith("Adobe"));
    return decidesColours || marker < jfif ? jpegSegment(marker, data) : QByteArray();
}

/// It ends at the first picture's end, after which phones put further pictures and videos.
QByteArray strippedJpeg(const QByteArray& bytes)
{
    constexpr uchar endOfImage = 0xd9, startOfScan = 0xda;
    const auto byte = [&](qsizetype at) { return at < bytes.size() ? uchar(bytes[at]) : uchar(0); };
    QByteArray kept = bytes.left(2);
    for (qsizetype at = 2; byte(at) == 0xff;) {
        const uchar marker = byte(at + 1);
        if (marker == endOfImage)
            return kept + "\xff\xd9";
        const qsizetype length = byte(at + 2) << 8 | byte(at + 3);
        if (marker < 0xc0 || marker == 0xff || (marker >= 0xd0 && marker < endOfImage) || length < 2)
            break;
        kept += keptOfJpegSegment(marker, bytes.mid(at + 4, length - 2));
        at += 2 + length;
        if (marker != startOfScan)
            continue;
        const qsizetype scan = at; // Within it, 0xff is followed only by 0 or a restart marker.
        while (at < bytes.size() && (byte(at) != 0xff || byte(at + 1) == 0 || (byte(at + 1) & 0xf8) == 0xd0))
            ++at;
        kept += bytes.mid(scan, at - scan);
    }
    return {};
}

QByteArray strippedPng(const QByteArray& bytes)
{
    static const QByteArrayList ofPixels{"IHDR", "PLTE", "IDAT", "IEND", "tRNS", "iCCP", "sBIT", "cICP"};
    QByteArray kept = bytes.left(8);
    for (qint64 at = 8; at + 12 <= bytes.size();) {
        const QByteArray chunk = bytes.mid(at, qint64(12) + qFromBigEndian<quint32>(bytes.constData() + at));
        const QByteArray type = chunk.mid(4, 4);
        if (ofPixels.contains(type) || chunk == burnedInTextChunk())
            kept += chunk;
        if (type == "eXIf")
            kept += pngChunk(type + exifOfOrientation(exifOrientation(chunk.mid(8, chunk.size() - 12))));
        if (chunk == pngChunk("IEND"))
            return kept;
        at += chunk.size();
    }
    return {};
}

/// The blocks are blanked where they lie, so that no offset changes.
QByteArray strippedHeif(QByteArray bytes, const QString& name)
{
    if (!decodeHeif(bytes, name).warnings.empty()) // The file holds other pictures too.
        return {};
    for (const QByteArray& block : heifMetadata(bytes, name)) {
        // What takes its place has the same length, and is valid: an empty XMP packet, or EXIF with no entry.
        const QByteArray blank =
            block.contains("<x:xmpmeta")
                ? QByteArray(R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"/>)").leftJustified(block.size(), ' ', true)
                : QByteArray("\0\0\0\0II*\0\x08", 9).leftJustified(block.size(), '\0', true);
        if (block == blank)
            continue;
        if (bytes.count(block) != 1)
            return {};
        bytes.replace(block, blank);
    }
    return bytes;
}

bool hasBurnedInText(const StoredPhoto& photo)
{
    return std::ranges::count(photo.warnings, Warning::Code::BurnedInText, &Warning::code) > 0;
}

QByteArray pngOfPixels(const QByteArray& bytes, const QString& name, const PhotoOptions& options)
{
    StoredPhoto stored = decodeStored(bytes, name, options);
    const QByteArray declaration = hasBurnedInText(stored) ? burnedInTextChunk() : QByteArray();
    QBuffer png;
    if (!toDisplayRgb(std::move(stored), name, options).save(&png, "png"))
        throw makeError(Error::Code::Limit, name, "The picture does not fit in memory.", "Use a smaller copy.");
    return strippedPng(png.buffer().insert(png.size() - pngChunk("IEND").size(), declaration));
}

} // namespace

SharedPhoto photoToShare(const QByteArray& fileBytes, const QString& name, const PhotoOptions& options)
{
    const QByteArray format = signatureFormat(fileBytes);
    if (format.isEmpty()) // Its slide says what is wrong with it, and the rest of the lesson can still be saved.
        return {fileBytes, "bin"};
    SharedPhoto shared;
    if (format == "jpeg")
        shared = {strippedJpeg(fileBytes), "jpg"};
    else if (format == "png")
        shared = {strippedPng(fileBytes), "png"};
    else if (format == "heif")
        shared = {strippedHeif(fileBytes, name), fileBytes.mid(8, 3) == "avi" ? "avif" : "heic"};
    return shared.bytes.isEmpty() ? SharedPhoto{pngOfPixels(fileBytes, name, options), "png"} : shared;
}

bool mayBeStack(const QByteArray& fileBytes)
{
    return QByteArrayList{"dicom", "tiff"}.contains(signatureFormat(fileBytes));
}

bool declaresBurnedInText(const QByteArray& fileBytes, const QString& name)
{
    const QByteArray format = signatureFormat(fileBytes);
    return format == "dicom" ? hasBurnedInText(decodeDicom(fileBytes, name, forPreview({})))
                             : format == "png" && fileBytes.right(100).contains(burnedInTextChunk());
}

} // namespace vitrine
