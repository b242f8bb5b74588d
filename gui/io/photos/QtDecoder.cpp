#include "gui/io/photos/FileStructure.h"
#include "gui/io/photos/Levels.h"
#include "gui/io/photos/TiffFile.h"

#include <QBuffer>
#include <QColorSpace>
#include <QImageReader>
#include <QRegularExpression>
#include <QtEndian>

namespace vitrine {
namespace {

// A 16-bit photo of the largest size takes this much.
constexpr int decoderMegabytes = 2048;

// Cameras write 12 bits into a PGM or PPM that announces 16, and Qt would keep only the high byte. Null for other
// files.
QImage deepNetpbm(const QByteArray& bytes, QSize size, const QString& name)
{
    static const QRegularExpression form(R"(^P([56])(?:(?:\s|#.*\n)++\d++){2}(?:\s|#.*\n)++65535\s)");
    const auto header = form.match(QString::fromLatin1(bytes.left(4096)));
    if (!header.hasMatch() || size.isEmpty())
        return {};
    const bool isGrey = header.captured(1) == "5";
    const qint64 rowBytes = qint64(size.width()) * (isGrey ? 2 : 6);
    if (bytes.size() - header.capturedEnd() < rowBytes * size.height())
        throw cutOffPhoto(name);
    QImage pixels = allocatePhoto(size, isGrey ? QImage::Format_Grayscale16 : QImage::Format_RGBX64, name);
    pixels.fill(Qt::black);
    for (int y = 0; y < size.height(); ++y) {
        const char* row = bytes.constData() + header.capturedEnd() + y * rowBytes;
        auto* samples = reinterpret_cast<quint16*>(pixels.scanLine(y));
        for (qint64 i = 0; i < rowBytes / 2; ++i)
            samples[isGrey ? i : i + i / 3] = qFromBigEndian<quint16>(row + 2 * i);
    }
    return pixels;
}

} // namespace

QSize sizeInHeader(QIODevice& file, const QByteArray& format)
{
    if (format == "tiff")
        silenceLibtiff();
    return QImageReader(&file, format).size();
}

StoredPhoto decodeWithQt(const QByteArray& bytes, const QByteArray& format, const QString& name,
                         const PhotoOptions& options, int page)
{
    [[maybe_unused]] static const bool raised = (QImageReader::setAllocationLimit(decoderMegabytes), true);
    StoredPhoto photo;
    QBuffer buffer;
    buffer.setData(bytes);
    if (!readStructure(buffer.buffer(), format, photo, name))
        throw cutOffPhoto(name);

    QImageReader reader(&buffer, format);
    reader.setAutoDetectImageFormat(false);
    reader.setAutoTransform(format == "tiff");
    if (page > 0 && !reader.jumpToImage(page))
        throw damagedPhoto(name, QString("page %1 cannot be read").arg(page + 1));
    checkPhotoSize(reader.size(), name);
    if (format == "ppm")
        photo.pixels = deepNetpbm(bytes, reader.size(), name);
    if (photo.pixels.isNull() && !reader.read(&photo.pixels))
        throw damagedPhoto(name, "it is not valid " + format.toUpper());
    if (format == "tiff")
        photo.profile = photo.pixels.colorSpace().iccProfile();
    photo.pixels.setColorSpace({});
    if (!photo.highRange)
        narrowDeepPixels(photo, options, name);
    return photo;
}

} // namespace vitrine
