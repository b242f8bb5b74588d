#include "gui/views/tour/Diagram.h"

#include <QLineF>

#include <cmath>

namespace vitrine::tour {

void drawArrow(Figure& figure, const QPolygonF& points, const QColor& colour)
{
    const QPointF tip = points.back();
    const QLineF last = QLineF(points[points.size() - 2], tip).unitVector();
    const QPointF along(last.dx(), last.dy());
    const QPointF aside(-along.y(), along.x());
    QPolygonF shaft = points;
    shaft.back() -= 5 * along;
    QPainterPath line;
    line.addPolygon(shaft);
    figure.add(Shape{line, {}, colour, 1.5});
    QPainterPath head;
    head.addPolygon(QPolygonF({tip, tip - 7 * along + 4 * aside, tip - 7 * along - 4 * aside}));
    figure.add(Shape{head, colour});
}

void drawLabel(const Pane& pane, const QRectF& rect, const QString& name, const QStringList& details, double scale,
               Align align)
{
    TextStyle strong = pane.strong(qRound(14 * scale));
    while (strong.size > 12 && textWidth(name, strong) > rect.width())
        --strong.size;
    const TextStyle muted = pane.muted(qRound(13 * scale));
    const double pitch = lineHeight(muted) - 1;
    const int room = std::max(1, int(rect.height() / pitch));
    QStringList lines = wrapped(name, strong, rect.width(), room);
    const qsizetype named = lines.size();
    for (const QString& detail : details)
        if (const QStringList more = wrapped(detail, muted, rect.width(), room + 1); lines.size() + more.size() <= room)
            lines << more;
    QPointF at(rect.left() + rect.width() * int(align) / 2,
               std::round(rect.center().y() - pitch * double(lines.size() - 1) / 2));
    for (qsizetype i = 0; i < lines.size(); ++i, at.ry() += pitch)
        pane.figure.text(at, lines[i], i < named ? strong : muted, align);
}

} // namespace vitrine::tour
