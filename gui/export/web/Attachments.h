#pragma once

#include <QHash>
#include <QImage>

namespace vitrine {

/// The binary parts of a web page, each stored once and known by its index.
class Attachments {
public:
    int add(const QByteArray& bytes, const QByteArray& type = "application/octet-stream");
    /// Adds the bytes as a zlib stream.
    int addCompressed(const QByteArray& bytes);
    /// Its pixels and nothing else: a photo as JPEG, any other image as PNG.
    int addImage(const QImage& image, bool isPhoto);

    /// One element each, whose content is Base64.
    const QByteArray& html() const { return m_html; }

private:
    QByteArray m_html;
    QHash<QByteArray, int> m_indices; ///< The key is the digest of the bytes.
    QHash<QByteArray, int> m_images;  ///< The key is the digest of the pixels.
};

} // namespace vitrine
