// Qt decodes the pixels. It ignores EXIF in PNG and WebP, drops profiles that it cannot apply itself, and takes a
// cut-off BMP or GIF for a whole one, so those facts come from the file's structure.

#include "gui/io/photos/StoredPhoto.h"

#include <QBuffer>
#include <QColorSpace>
#include <QImageReader>
#include <QLibrary>
#include <QLibraryInfo>
#include <QtEndian>

#include <zlib.h>

namespace vitrine {
namespace {

// A 16-bit photo of the largest size takes this much.
constexpr int decoderMegabytes = 2048;

// libtiff prints a line for every tag that it does not know. It is reached through the plugin that links it.
void silenceLibtiff()
{
    const QString plugin = QLibraryInfo::path(QLibraryInfo::PluginsPath) + "/imageformats/qtiff";
    for (const char* setter : {"TIFFSetWarningHandler", "TIFFSetErrorHandler"}) {
        if (const QFunctionPointer set = QLibrary::resolve(plugin, setter))
            reinterpret_cast<QFunctionPointer (*)(QFunctionPointer)>(set)(nullptr);
    }
}

void prepareQt(const QByteArray& format)
{
    [[maybe_unused]] static const bool raised = (QImageReader::setAllocationLimit(decoderMegabytes), true);
    if (format == "tiff") {
        [[maybe_unused]] static const bool silenced = (silenceLibtiff(), true);
    }
}

// Each chunk is a length, a type, the data and a checksum. Returns whether the last one is there.
bool readPngChunks(QByteArray& bytes, StoredPhoto& photo, const QString& name)
{
    if (bytes.size() >= 8 && !bytes.startsWith("\x89PNG\r\n\x1a\n"))
        throw damagedPhoto(name, "it was copied as text");
    for (qint64 at = 8; at + 12 <= bytes.size();) {
        const qint64 length = qFromBigEndian<quint32>(bytes.constData() + at);
        const QByteArray type = bytes.mid(at + 4, 4);
        if (type == "IEND")
            return true;
        if (at + length + 12 > bytes.size())
            break;
        // libpng would find this too, but Qt lets it print its own line. A capital marks a chunk that the pixels need.
        const auto* checked = reinterpret_cast<const uchar*>(bytes.constData()) + at + 4;
        if (type[0] < 'a' && crc32_z(0, checked, length + 4) != qFromBigEndian<quint32>(checked + length + 4))
            throw damagedPhoto(name, "a checksum is wrong");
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
    return false;
}

// Each chunk is a type, a length and the data, padded to an even size. Returns whether all of them are there.
bool readWebpChunks(const QByteArray& bytes, StoredPhoto& photo)
{
    for (qint64 at = 12; at + 8 <= bytes.size();) {
        const QByteArray type = bytes.mid(at, 4);
        const qint64 length = qFromLittleEndian<quint32>(bytes.data() + at + 4);
        if (type == "EXIF")
            photo.orientation = exifOrientation(bytes.mid(at + 8, length));
        if (type == "ICCP")
            photo.profile = bytes.mid(at + 8, length);
        at += 8 + length + length % 2;
    }
    return qint64(qFromLittleEndian<quint32>(bytes.data() + 4)) + 8 <= bytes.size();
}

bool readStructure(QByteArray& bytes, const QByteArray& format, StoredPhoto& photo, const QString& name)
{
    if (format == "png")
        return readPngChunks(bytes, photo, name);
    if (format == "webp")
        return readWebpChunks(bytes, photo);
    if (format == "bmp")
        return qFromLittleEndian<quint32>(bytes.constData() + 2) <= bytes.size();
    if (format == "gif")
        return bytes.right(256).contains(QByteArrayView("\0;", 2));
    return true;
}

} // namespace

QSize sizeInHeader(QIODevice& file, const QByteArray& format)
{
    prepareQt(format);
    return QImageReader(&file, format).size();
}

StoredPhoto decodeWithQt(const QByteArray& bytes, const QByteArray& format, const QString& name)
{
    prepareQt(format);
    StoredPhoto photo;
    QBuffer buffer;
    buffer.setData(bytes);
    if (!readStructure(buffer.buffer(), format, photo, name))
        throw cutOffPhoto(name);

    QImageReader reader(&buffer, format);
    reader.setAutoDetectImageFormat(false);
    reader.setAutoTransform(format == "tiff");
    checkPhotoSize(reader.size(), name);
    if (!reader.read(&photo.pixels))
        throw damagedPhoto(name, "it is not valid " + format.toUpper());
    if (format == "tiff")
        photo.profile = photo.pixels.colorSpace().iccProfile();
    photo.pixels.setColorSpace({});
    return photo;
}

} // namespace vitrine
