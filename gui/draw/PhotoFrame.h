#pragma once

#include "core/image/InputGeometry.h"

#include <QRectF>

namespace vitrine {

/// Where a photo, or the part of it that the model saw, lies in a figure.
struct PhotoFrame {
    enum class Extent { Photo, Seen };

    QRectF rect;
    InputGeometry geometry;
    Extent extent = Extent::Photo;

    /// Width over height. Extreme shapes are stretched, so that their patches can still be told apart.
    static double aspect(const InputGeometry& geometry, Extent extent);

    /// The same picture, cut into the patches of a layer or a map. A side of 0 changes nothing.
    PhotoFrame withPatchSize(int side) const { return {rect, geometry.withPatchSize(side), extent}; }
    QRectF map(const Region& region) const;
    QRectF photoRect() const;
    QRectF seenRect() const { return map(geometry.seen); }
    QRectF patchRect(Patch patch) const { return map(geometry.region(patch)); }
    std::optional<Patch> patchAt(QPointF point) const;
};

/// A patch's centre, in shares of the photo's width and height.
QPointF placeOf(const InputGeometry& geometry, Patch patch);
Patch patchNear(const InputGeometry& geometry, QPointF place);

/// The largest rectangle of that aspect in `space`, on whole pixels.
QRectF fitted(double aspect, const QRectF& space, Qt::Alignment alignment = Qt::AlignCenter);

} // namespace vitrine
