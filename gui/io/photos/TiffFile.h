#pragma once

#include <QBuffer>
#include <QSize>

#include <functional>
#include <memory>
#include <span>

struct tiff;

namespace vitrine {

/// libtiff prints a line for every tag that it does not know, also from within Qt's plugin, until this is called.
void silenceLibtiff();

/// How one page stores its pixels. The codes are TIFF's.
struct TiffLayout {
    QSize size;
    int samples = 1;
    int bits = 1;
    int sampleFormat = 1;

    bool operator==(const TiffLayout&) const = default;
};

/// A TIFF file through libtiff, at one page at a time. Throws Error.
class TiffFile {
public:
    /// Takes the values of one sample (a channel or band) of consecutive pixels, from `start` to the right.
    using RowVisitor = std::function<void(int sample, QPoint start, std::span<const double> values)>;

    TiffFile(const QByteArray& bytes, QString name);
    Q_DISABLE_COPY_MOVE(TiffFile)

    /// Without thumbnails, overviews and masks. Ends on the first page.
    int countPages();
    void turnTo(int page);

    TiffLayout layout() const;
    /// A tag of one 16-bit value.
    int number(quint32 tag, int otherwise) const;
    /// A tag of text or of many values, as its bytes in this machine's order. Empty if the page has none.
    QByteArray field(quint32 tag) const;
    /// The page's palette: [3, 2 to the power of its bits], in 8 bits. Empty if it has none.
    QByteArray palette() const;
    bool isBigEndian() const;

    /// Decodes the page a strip or a tile at a time, and hands over its first `samples` samples.
    void visitRows(int samples, const RowVisitor& visit);

private:
    QString m_name;
    QBuffer m_buffer;
    std::unique_ptr<tiff, void (*)(tiff*)> m_tiff;
};

} // namespace vitrine
