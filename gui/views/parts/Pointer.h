#pragma once

#include "gui/views/View.h"

namespace vitrine {

/// A read-out of one patch of a map.
std::function<Hover(QPointF)> patchReadOut(const ViewInput& input, const PhotoFrame& photo, const PatchMap& map,
                                           const PatchSet& highNorm);

/// Makes the patch under the pointer the query.
std::function<void(Scene&, QPointF)> pinPatch(const PhotoFrame& frame);

/// Lets the brush paint on a photo that is drawn under those experiments.
Hotspot brushOn(const PhotoFrame& photo, const Experiments& experiments);

/// A button in the figure, as wide as its words, which stands in `row` at that side. Returns where it is.
QRectF drawButton(const Surface& surface, const QRectF& row, Align side, const QString& label,
                  const std::function<void(Scene&)>& press, bool isOn = false);

/// What lies under a point of the figure.
struct Hit {
    const Group* group = nullptr;
    const Hotspot* hotspot = nullptr;
    QPointF point; ///< The point has the zoom undone.
};

Hit hitTest(const Figure& figure, QPointF point);

/// What to draw over `figure` while the pointer rests on `hit`.
Figure hoverOverlay(const Figure& figure, const Hit& hit, const Hover& hover, const Theme& colours);

QString capitalised(QString text);

} // namespace vitrine
