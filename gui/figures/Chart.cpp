#include "gui/figures/Chart.h"

#include <cmath>

namespace vitrine {

Chart::Chart(const Pane& pane, const QRectF& area, const QString& left, const QString& middle, const QString& right)
    : rect(area.adjusted(42, 8, 0, -24))
{
    Figure& figure = pane.figure;
    for (const int percent : {0, 50, 100}) {
        const double y = std::round(at(0, percent / 100.0).y()) + 0.5;
        figure.line({rect.left(), y}, {rect.right(), y}, pane.colours.line);
        if (percent != 50 || rect.height() > 44)
            figure.text({rect.left() - 8, y}, QString("%1%").arg(percent), pane.muted(), Align::Right);
    }
    const double y = rect.bottom() + 16;
    const double from = rect.left() + figure.text({rect.left(), y}, left, pane.muted()) + 6;
    const double to = rect.right() - figure.text({rect.right(), y}, right, pane.muted(), Align::Right) - 6;
    figure.text({(from + to) / 2, y}, middle, pane.muted(), Align::Centre, to - from);
}

void drawDot(Figure& figure, QPointF centre, double radius, const QColor& colour, const QColor& rim)
{
    QPainterPath dot;
    dot.addEllipse(centre, radius, radius);
    figure.add(Shape{dot, colour, rim, 1.5});
}

QRectF drawCard(const Pane& pane, const QRectF& rect, double margin)
{
    pane.figure.box(rect, 10, pane.colours.panel, pane.colours.line);
    return rect.adjusted(margin, margin, -margin, -margin);
}

void drawNotice(const Pane& pane, const QRectF& area, const QString& text)
{
    const TextStyle style = pane.plain(15);
    const double width = std::min(area.width(), 460.0);
    const QStringList lines = wrapped(text, style, width - 40, 6);
    QRectF card(0, 0, width, double(lines.size()) * lineHeight(style) + 40);
    card.moveCenter(area.center());
    pane.figure.lines(drawCard(pane, card.toRect(), 20).topLeft(), lines, style);
}

} // namespace vitrine
