#include "gui/draw/RasterPicture.h"

#include "gui/draw/Allocated.h"

#include <QCache>
#include <QPainter>

#include <cmath>
#include <mutex>

namespace vitrine {
namespace {

QRect snapped(const QRectF& rect)
{
    return {QPoint(qRound(rect.left()), qRound(rect.top())),
            QPoint(qRound(rect.right()) - 1, qRound(rect.bottom()) - 1)};
}

QImage scaledPhoto(const QImage& photo, QSize size)
{
    // All threads share one store, since any number of them may come to draw.
    static QCache<QString, QImage> recent(48 << 20);
    static std::mutex mutex;
    const QString key = QString("%1 %2 %3").arg(photo.cacheKey()).arg(size.width()).arg(size.height());
    if (const std::scoped_lock lock(mutex); const QImage* known = recent.object(key))
        return *known;
    QImage scaled =
        size.isEmpty() ? QImage() : allocated(photo.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    const std::scoped_lock lock(mutex);
    recent.insert(key, new QImage(scaled), scaled.sizeInBytes());
    return scaled;
}

/// Qt's own scaling works in 16.16 fixed point, which drifts off the patch grid at high magnification.
void blendBlocks(QImage& tile, const Picture::Layer& layer, const QRectF& target)
{
    const QImage blocks = allocated(layer.image.convertToFormat(QImage::Format_ARGB32_Premultiplied));
    const auto edge = [](double start, double length, int index, int count, int limit) {
        return std::clamp(qRound(start + length * index / count), 0, limit);
    };
    // All four channels times a share of 256, two to a multiplication.
    const auto scaled = [](QRgb pixel, uint share) {
        return ((pixel & 0xFF00FF) * share >> 8 & 0xFF00FF) | ((pixel >> 8 & 0xFF00FF) * share & 0xFF00FF00);
    };
    std::vector<QRgb> colours(tile.width());
    std::vector<uint> kept(tile.width(), 256);
    for (int row = 0; row < blocks.height(); ++row) {
        for (int column = 0, x = edge(target.x(), 0, 0, 1, tile.width()); column < blocks.width(); ++column) {
            const QRgb colour =
                scaled(reinterpret_cast<const QRgb*>(blocks.constScanLine(row))[column], qRound(256 * layer.opacity));
            for (const int end = edge(target.x(), target.width(), column + 1, blocks.width(), tile.width()); x < end;
                 ++x) {
                colours[x] = colour;
                kept[x] = (255 - qAlpha(colour)) * 256 / 255;
            }
        }
        const int bottom = edge(target.y(), target.height(), row + 1, blocks.height(), tile.height());
        for (int y = edge(target.y(), target.height(), row, blocks.height(), tile.height()); y < bottom; ++y) {
            auto* pixels = reinterpret_cast<QRgb*>(tile.scanLine(y));
            for (std::size_t x = 0; x < colours.size(); ++x)
                pixels[x] = (colours[x] + scaled(pixels[x], kept[x])) | 0xFF000000;
        }
    }
}

void paintLayer(QImage& tile, const Picture::Layer& layer, const QRectF& target)
{
    const double magnification = std::min(target.width() / layer.image.width(), target.height() / layer.image.height());
    if (layer.kind == Picture::Kind::Blocks && magnification >= 1) {
        blendBlocks(tile, layer, target);
        return;
    }
    QPainter painter(&tile);
    painter.setOpacity(layer.opacity);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    const bool mostlyVisible = target.width() * target.height() < 4.0 * tile.width() * tile.height();
    if (layer.kind == Picture::Kind::Photo && (mostlyVisible || magnification < 0.5))
        painter.drawImage(snapped(target).topLeft(), scaledPhoto(layer.image, snapped(target).size()));
    else
        painter.drawImage(snapped(target), layer.image);
}

void rubOutCorners(QImage& tile, const QRect& outline, double radius)
{
    const int side = int(std::ceil(radius));
    QImage disc(2 * side, 2 * side, QImage::Format_ARGB32_Premultiplied);
    disc.fill(Qt::transparent);
    QPainter painter(&disc);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(Qt::black);
    painter.drawRoundedRect(QRectF(disc.rect()), radius, radius);
    painter.end();

    painter.begin(&tile);
    painter.setCompositionMode(QPainter::CompositionMode_DestinationIn);
    for (const int right : {0, 1})
        for (const int bottom : {0, 1})
            painter.drawImage(outline.x() + right * (outline.width() - side),
                              outline.y() + bottom * (outline.height() - side), disc, right * side, bottom * side, side,
                              side);
}

} // namespace

/// A raster clip has jagged corners, so the picture is put together on its own and its corners are rubbed out.
void paintOnRaster(QPainter& painter, const Picture& picture)
{
    const QTransform toDevice = painter.transform();
    const QRect target = snapped(toDevice.mapRect(picture.rect));
    const double ratio = painter.device()->devicePixelRatio();
    const QRect visible = target & QRect(0, 0, painter.device()->width(), painter.device()->height());
    if (visible.isEmpty())
        return;

    const QTransform toTile =
        toDevice * QTransform::fromTranslate(-visible.x(), -visible.y()) * QTransform::fromScale(ratio, ratio);
    QImage tile = allocated({visible.size() * ratio, QImage::Format_ARGB32_Premultiplied});
    tile.fill(Qt::black);
    for (const Picture::Layer& layer : picture.layers)
        if (!layer.image.isNull()) // A thumbnail may not have been made yet.
            paintLayer(tile, layer, toTile.mapRect(layer.rect));
    if (const double radius = picture.radius * toTile.m11(); radius >= 1)
        rubOutCorners(tile, snapped(toTile.mapRect(picture.rect)), radius);

    painter.resetTransform();
    painter.drawImage(visible, tile);
    painter.setTransform(toDevice);
}

} // namespace vitrine
