#pragma once

#include "gui/figures/View.h"

namespace vitrine {

/// A plot of probabilities, from 0 at the bottom to 1 at the top, against a share of its width.
struct Chart {
    QRectF rect;

    /// Lays the chart out in `area`, and draws its scale and the three labels under it.
    Chart(const Pane& pane, const QRectF& area, const QString& left, const QString& middle, const QString& right);

    QPointF at(double across, double probability) const
    {
        return {rect.left() + across * rect.width(), rect.bottom() - probability * rect.height()};
    }
};

void drawDot(Figure& figure, QPointF centre, double radius, const QColor& colour, const QColor& rim);

/// A panel with a rounded border. Returns the space inside its margins.
QRectF drawCard(const Pane& pane, const QRectF& rect, double margin = 14);

/// A message in the middle of `area`, where there is nothing to draw.
void drawNotice(const Pane& pane, const QRectF& area, const QString& text);

} // namespace vitrine
