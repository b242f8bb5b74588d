#pragma once

#include "gui/draw/Figure.h"

class QPainter;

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

/// The figure with each image at the size that a vector file should hold: photos no larger than they are drawn, and
/// blocks enlarged, since viewers blur small images whatever they are told. An image that repeats stays one image.
Figure withEmbeddedImages(Figure figure);

} // namespace vitrine
