#include "gui/export/web/Attachments.h"

#include "gui/draw/Allocated.h"
#include "gui/draw/SvgWriter.h"

#include <QCryptographicHash>

namespace vitrine {
namespace {

QByteArray attachmentDigest(QByteArrayView bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha1);
}

} // namespace

int Attachments::add(const QByteArray& bytes, const QByteArray& type)
{
    const QByteArray digest = attachmentDigest(bytes);
    if (!m_indices.contains(digest)) {
        const int index = int(m_indices.size());
        m_indices[digest] = index;
        m_html += "<script id=\"attachment-" + QByteArray::number(index) + "\" type=\"" + type + "\">" +
                  bytes.toBase64() + "</script>\n";
    }
    return m_indices[digest];
}

int Attachments::addCompressed(const QByteArray& bytes)
{
    return add(qCompress(bytes).mid(4)); // Qt puts the length first.
}

int Attachments::addImage(const QImage& image, bool isPhoto)
{
    const QImage pixels =
        allocated(image.convertToFormat(image.hasAlphaChannel() ? QImage::Format_ARGB32 : QImage::Format_RGB32));
    const QByteArray digest =
        attachmentDigest({pixels.constBits(), pixels.sizeInBytes()}) + QByteArray::number(pixels.width());
    if (!m_images.contains(digest)) {
        // A copy of a QImage would keep the comments of the file that it came from.
        const QImage bare(pixels.constBits(), pixels.width(), pixels.height(), pixels.bytesPerLine(), pixels.format());
        m_images[digest] =
            isPhoto ? add(encodeImage(bare, "jpeg", 85), "image/jpeg") : add(encodeImage(bare, "png"), "image/png");
    }
    return m_images[digest];
}

} // namespace vitrine
