#include "gui/draw/PhotoFrame.h"

#include <algorithm>
#include <cmath>

namespace vitrine {
namespace {

Region shownRegion(const InputGeometry& geometry, PhotoFrame::Extent extent)
{
    if (extent == PhotoFrame::Extent::Seen)
        return geometry.seen;
    return {0, 0, double(geometry.photo.width), double(geometry.photo.height)};
}

} // namespace

double PhotoFrame::aspect(const InputGeometry& geometry, Extent extent)
{
    const Region shown = shownRegion(geometry, extent);
    return std::clamp(shown.width / shown.height, 0.4, 3.0);
}

QRectF PhotoFrame::map(const Region& region) const
{
    const Region shown = shownRegion(geometry, extent);
    const double across = rect.width() / shown.width;
    const double down = rect.height() / shown.height;
    return {rect.x() + (region.x - shown.x) * across, rect.y() + (region.y - shown.y) * down, region.width * across,
            region.height * down};
}

QRectF PhotoFrame::photoRect() const
{
    return map(shownRegion(geometry, Extent::Photo));
}

std::optional<Patch> PhotoFrame::patchAt(QPointF point) const
{
    const QRectF photo = photoRect();
    return geometry.patchAt((point.x() - photo.x()) / photo.width() * geometry.photo.width,
                            (point.y() - photo.y()) / photo.height() * geometry.photo.height);
}

QPointF placeOf(const InputGeometry& geometry, Patch patch)
{
    const Region region = geometry.region(patch);
    return {std::clamp((region.x + region.width / 2) / geometry.photo.width, 0.001, 1.0),
            std::clamp((region.y + region.height / 2) / geometry.photo.height, 0.001, 1.0)};
}

Patch patchNear(const InputGeometry& geometry, QPointF place)
{
    return geometry.nearestPatch(place.x() * geometry.photo.width, place.y() * geometry.photo.height);
}

QRectF fitted(double aspect, const QRectF& space, Qt::Alignment alignment)
{
    const double width = std::max(1.0, std::floor(std::min(space.width(), space.height() * aspect)));
    const double height = std::max(1.0, std::round(width / aspect));
    return {std::round(space.x() + (alignment & Qt::AlignLeft ? 0 : (space.width() - width) / 2)),
            std::round(space.y() + (alignment & Qt::AlignTop ? 0 : (space.height() - height) / 2)), width, height};
}

} // namespace vitrine
