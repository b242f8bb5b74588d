#include "gui/draw/Painter.h"

#include "gui/draw/Allocated.h"
#include "gui/draw/MemoryCap.h"
#include "gui/draw/RasterPicture.h"

#include <QBuffer>
#include <QPaintEngine>
#include <QPainter>
#include <QPdfWriter>

#include <QTextLayout>
#include <cmath>
#include <map>

namespace vitrine {
namespace {

struct ItemPainter {
    QPainter& painter;
    double zoom;

    void operator()(const Shape& shape) const
    {
        if (shape.fill.isValid())
            painter.fillPath(shape.path, shape.fill);
        if (shape.stroke.isValid()) {
            QPen pen(shape.stroke, shape.width / zoom, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
            if (shape.dashed)
                pen.setDashPattern({3, 3});
            painter.strokePath(shape.path, pen);
        }
    }

    void operator()(const Text& text) const
    {
        const QTransform before = painter.transform();
        const double shift = text.align == Align::Left ? 0 : textWidth(text.text, text.style) * int(text.align) / 2;
        painter.translate(text.anchor);
        painter.scale(text.scale, text.scale);
        painter.setPen(text.style.colour);
        if (painter.paintEngine()->type() == QPaintEngine::Raster) {
            drawShaped(painter, {-shift, 0}, text.text, text.style);
        } else if (!text.link.isEmpty()) { // A PDF takes a link only from the format of laid-out text.
            QTextCharFormat anchor;
            anchor.setAnchorHref(text.link);
            QTextLayout layout(text.text, typeface(text.style.size, text.style.weight));
            layout.setFormats({{0, int(text.text.size()), anchor}});
            layout.beginLayout();
            const QTextLine line = layout.createLine();
            layout.endLayout();
            line.draw(&painter, {-shift, -line.ascent()});
        } else { // A PDF needs the characters as well as their glyphs.
            painter.setFont(typeface(text.style.size, text.style.weight));
            painter.drawText(QPointF(-shift, 0), text.text);
        }
        painter.setTransform(before);
    }

    void operator()(const Picture& picture) const
    {
        if (painter.paintEngine()->type() == QPaintEngine::Raster) {
            paintOnRaster(painter, picture);
            return;
        }
        QPainterPath outline;
        outline.addRoundedRect(picture.rect, picture.radius, picture.radius);
        painter.save();
        painter.setClipPath(outline, Qt::IntersectClip);
        for (const Picture::Layer& layer : picture.layers) {
            painter.setOpacity(layer.opacity);
            painter.drawImage(layer.rect, layer.image);
        }
        painter.restore();
    }
};

template <typename Visit>
void forEachLayer(Figure& figure, Visit visit)
{
    for (Group& group : figure.groups)
        for (Item& item : group.items)
            if (auto* picture = std::get_if<Picture>(&item))
                std::ranges::for_each(picture->layers, visit);
}

/// For the sheet, and for a picture on it and the scaled photo under that.
void requireRoomToPaint(const Figure& figure)
{
    requireRoomUnderCap(qint64(3 * sizeof(QRgb)) * figure.pixels.width() * figure.pixels.height(), "The figure",
                        "Or choose a smaller width.");
}

QTransform toPixels(const Figure& figure, QSizeF device)
{
    return QTransform::fromScale(device.width() / figure.size.width(), device.height() / figure.size.height());
}

} // namespace

void paintFigure(QPainter& painter, const Figure& figure)
{
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    for (const Group& group : figure.groups) {
        const QTransform zoom = figure.transform(group);
        painter.save();
        if (zoom.m11() > 1)
            painter.setClipRect(group.zoomArea);
        painter.setTransform(zoom, true);
        for (const Item& item : group.items)
            std::visit(ItemPainter{painter, zoom.m11()}, item);
        painter.restore();
    }
}

QImage toImage(const Figure& figure, QImage image)
{
    requireRoomToPaint(figure);
    const auto format = figure.background.isValid() ? QImage::Format_RGB32 : QImage::Format_ARGB32_Premultiplied;
    if (image.size() != figure.pixels || image.format() != format)
        image = QImage(figure.pixels, format);
    image.setDevicePixelRatio(1);
    image = allocated(std::move(image));
    image.fill(figure.background.isValid() ? figure.background : Qt::transparent);
    QPainter painter(&image);
    painter.setTransform(toPixels(figure, figure.pixels));
    paintFigure(painter, figure);
    return image;
}

QByteArray toPdf(const Figure& figure, double inches, const QString& title)
{
    return toPdf(
        1,
        [&](int) {
            return PdfPage{figure, inches};
        },
        title);
}

QByteArray toPdf(int count, const std::function<PdfPage(int)>& page, const QString& title)
{
    PdfStream stream(title, PdfStream::Images::Exact);
    QByteArray bytes;
    for (int index = 0; index < count; ++index)
        bytes += stream.add(page(index));
    return bytes + stream.finish();
}

PdfStream::PdfStream(const QString& title, Images images) : m_images(images)
{
    m_buffer.open(QIODevice::WriteOnly);
    m_writer.setTitle(title);
    m_writer.setCreator("Vitrine");
}

QByteArray PdfStream::add(const PdfPage& page)
{
    const Figure& figure = page.figure;
    // Qt rounds a page to whole points.
    const QSizeF points = (figure.size * (72 * page.inches / figure.size.width())).toSize();
    m_writer.setPageLayout({QPageSize(points, QPageSize::Point, {}, QPageSize::ExactMatch), QPageLayout::Portrait, {}});
    m_painter.isActive() ? m_writer.newPage() : m_painter.begin(&m_writer);
    m_painter.setRenderHint(QPainter::LosslessImageRendering, m_images == Images::Exact);
    m_painter.setTransform(toPixels(figure, points * m_writer.resolution() / 72));
    if (figure.background.isValid())
        m_painter.fillRect(QRectF(QPointF(), figure.size), figure.background);
    paintFigure(m_painter, withEmbeddedImages(figure));
    return take();
}

QByteArray PdfStream::finish()
{
    m_painter.end();
    return take();
}

QByteArray PdfStream::take()
{
    m_buffer.seek(0); // Qt counts a PDF's offsets by itself.
    return std::exchange(m_buffer.buffer(), {});
}

Figure withEmbeddedImages(Figure figure)
{
    requireRoomToPaint(figure);
    const double scale = figure.pixels.width() / figure.size.width();
    std::map<qint64, QSize> largestUse;
    forEachLayer(figure, [&](const Picture::Layer& layer) {
        QSize& size = largestUse[layer.image.cacheKey()];
        size = size.expandedTo((layer.rect.size() * scale).toSize()).expandedTo({1, 1});
    });

    std::map<qint64, QImage> embedded;
    forEachLayer(figure, [&](Picture::Layer& layer) {
        const QSize own = layer.image.size();
        const QSize drawn = largestUse[layer.image.cacheKey()];
        QImage& image = embedded[layer.image.cacheKey()];
        if (image.isNull() && layer.kind == Picture::Kind::Blocks)
            image = layer.image.scaled(own.width() * (drawn.width() / own.width() + 1),
                                       own.height() * (drawn.height() / own.height() + 1));
        else if (image.isNull()) // Viewers enlarge in ways of their own, some without smoothing.
            image = layer.image.scaled(drawn.boundedTo((own * 2).expandedTo({800, 800})), Qt::IgnoreAspectRatio,
                                       Qt::SmoothTransformation);
        layer.image = allocated(image);
    });
    return figure;
}

} // namespace vitrine
