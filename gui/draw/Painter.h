#pragma once

#include "gui/draw/Figure.h"
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

namespace vitrine {

/// In logical pixels, through the painter's transform.
void paintFigure(QPainter& painter, const Figure& figure);

/// Reuses the memory of `image` if it fits.
QImage toImage(const Figure& figure, QImage image = {});

/// One page, `inches` wide, with real text and vector shapes.
QByteArray toPdf(const Figure& figure, double inches, const QString& title);

struct PdfPage {
    Figure figure;
    double inches = 0;
};

/// Writes a PDF of `count` pages, which are asked for in order.
QByteArray toPdf(int count, const std::function<PdfPage(int)>& page, const QString& title);

/// Writes a PDF page by page, and hands out its bytes as they come, so that a long one takes no more memory.
class PdfStream {
public:
    enum class Images { Exact, Jpeg };

    PdfStream(const QString& title, Images images);

    /// Returns the bytes that are ready by now.
    QByteArray add(const PdfPage& page);
    /// Returns the rest.
    QByteArray finish();

private:
    QByteArray take();

    QBuffer m_buffer;
    QPdfWriter m_writer{&m_buffer};
    QPainter m_painter;
    Images m_images;
};

/// The figure with each image at the size that a vector file should hold: photos no larger than they are drawn, and
/// blocks enlarged, since viewers blur small images whatever they are told. An image that repeats stays one image.
Figure withEmbeddedImages(Figure figure);

} // namespace vitrine
