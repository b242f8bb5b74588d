#pragma once

#include "gui/views/View.h"

// The two halves of the paper's figure 1, and their parts. Both are read from the bottom up.
namespace vitrine::tour {

/// `scale` multiplies the sizes of text and boxes.
void drawModelDiagram(const Pane& pane, const QRectF& area, double scale);
void drawLayerDiagram(const Pane& pane, const QRectF& area, double scale);

inline constexpr double leastLayerDiagramHeight = 330;

/// Along `points`, with its tip on the last.
void drawArrow(Figure& figure, const QPolygonF& points, const QColor& colour);

/// A name over as many of its `details` as fit, each on a line, in the middle of `rect`.
void drawLabel(const Pane& pane, const QRectF& rect, const QString& name, const QStringList& details, double scale,
               Align align = Align::Centre);

} // namespace vitrine::tour
