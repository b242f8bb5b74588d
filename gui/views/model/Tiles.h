#pragma once

#include "gui/views/parts/ColourBar.h"

// What the Model page's views share.
namespace vitrine::tiles {

/// `count` equal tiles of that aspect, as large as fit, row by row from the top of `area`.
std::vector<QRectF> arrange(int count, double aspect, const QRectF& area, double gap);

/// Returns the aspect of the part of the photo that the model saw.
double aspect(const ViewInput& input);
PhotoFrame frame(const ViewInput& input, const QRectF& rect);

/// A label in the corner of a picture, if it has room for one.
void label(const Pane& pane, const QRectF& rect, const QString& text, bool isChosen = false);

/// One patch's read-out, with its pixels and name. `describe(hover, patchIndex)` adds the value and the note.
std::function<Hover(QPointF)> readOut(const ViewInput& input, const PhotoFrame& frame,
                                      const std::function<void(Hover&, int)>& describe);

/// Returns a scale from −1 to 1.
ColourScale cosineScale();
QString cosineText(double cosine);

/// One flat colour a patch, without the photo.
void drawCells(const Pane& pane, const PhotoFrame& frame, const std::function<QRgb(int patch)>& colourOf);
void drawCosines(const Pane& pane, const PhotoFrame& frame, const PatchMap& map);

/// Draws one layer, and returns its read-out. A small one that is not ready has none.
using DrawLayer = std::function<std::function<Hover(QPointF)>(const PhotoFrame& frame, int layer, bool isLarge)>;

/// The chosen layer large, the photo under it, and every layer small where there is room. Returns the space for a
/// legend.
QRectF drawLayers(const Pane& pane, const QRectF& area, const DrawLayer& drawLayer);
double layersHeight(const ViewInput& input, double width);

} // namespace vitrine::tiles
