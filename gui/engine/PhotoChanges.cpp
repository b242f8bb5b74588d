#include "gui/engine/PhotoChanges.h"

#include "core/image/Resample.h"
#include "gui/draw/Allocated.h"
#include "gui/scene/Setting.h"

namespace vitrine {
namespace {

/// Draws all of `from` into `place`, which lies inside `onto`.
void resampleInto(const QImage& from, QImage& onto, const QRect& place)
{
    const Size size{place.width(), place.height()};
    RgbImage piece = resample({from.constBits(), {from.width(), from.height()}, from.bytesPerLine()}, size,
                              Filter::Bilinear, {0, 0, size});
    for (int y = 0; y < size.height; ++y)
        std::copy_n(piece.row(y), 3 * size.width, onto.scanLine(place.y() + y) + 3 * place.x());
}

/// At least one pixel.
QRect pixelsOfRegion(const QImage& source, const QRectF& region)
{
    QRect box(QPoint(qRound(region.left() * source.width()), qRound(region.top() * source.height())),
              QPoint(qRound(region.right() * source.width()) - 1, qRound(region.bottom() * source.height()) - 1));
    box.setSize(box.size().expandedTo({1, 1}));
    box.moveTo(std::min(box.x(), source.width() - 1), std::min(box.y(), source.height() - 1));
    return box;
}

} // namespace

QString PhotoChanges::key() const
{
    return cacheKey(joined ? joined->key : "", pasted ? pasted->key : "",
                    setting::pasteRegion.get({RunSpec{.pastedRegion = region}}));
}

QRect PhotoChanges::placeOn(QSize photo) const
{
    const QImage& source = pasted->pixels;
    const QRect box = pixelsOfRegion(source, region);
    const double scale = double(std::min(photo.width(), photo.height())) / std::min(source.width(), source.height());
    const QSize size = (box.size() * scale).expandedTo({1, 1}).boundedTo(photo);
    const QPoint corner =
        (QRectF({}, photo).center() + scale * (box.topLeft() - QRectF(source.rect()).center())).toPoint();
    return {QPoint(std::clamp(corner.x(), 0, photo.width() - size.width()),
                   std::clamp(corner.y(), 0, photo.height() - size.height())),
            size};
}

QImage PhotoChanges::applyTo(QImage pixels) const
{
    if (pasted) {
        pixels = allocated(pixels.copy());
        resampleInto(allocated(pasted->pixels.copy(pixelsOfRegion(pasted->pixels, region))), pixels,
                     placeOn(pixels.size()));
    }
    if (!joined)
        return pixels;
    constexpr int side = 512;
    QImage both = allocated({2 * side, side, QImage::Format_RGB888});
    resampleInto(pixels, both, {0, 0, side, side});
    resampleInto(joined->pixels, both, {side, 0, side, side});
    return both;
}

std::optional<PhotoChanges> tryGetPhotoChanges(CacheAccess& access, const RunSpec& spec)
{
    bool isDeferred = false;
    const auto get = [&](const Source& source) -> std::shared_ptr<const Photo> {
        if (source.isEmpty())
            return nullptr;
        auto photo = tryGetAnsweredPhoto(access, source.beside(spec.photo), spec.photoOptions());
        isDeferred |= !photo;
        return photo;
    };
    PhotoChanges changes{get(spec.joinedPhoto), get(spec.pastedPhoto), spec.pastedRegion};
    return isDeferred ? std::nullopt : std::optional(std::move(changes));
}

} // namespace vitrine
