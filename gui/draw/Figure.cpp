#include "gui/draw/Figure.h"

#include <QUrl>
#include <cmath>

namespace vitrine {
namespace {
constexpr double halfCapital = 0.364; // of Inter's size
}

QTransform Zoom::within(const QRectF& area) const
{
    return QTransform()
        .translate(area.x(), area.y())
        .scale(scale, scale)
        .translate(-area.x() - origin.x() * area.width(), -area.y() - origin.y() * area.height());
}

QTransform Figure::transform(const Group& group) const
{
    return group.zoomArea.isNull() ? QTransform() : zoom.within(group.zoomArea);
}

QString Figure::words() const
{
    QStringList all;
    for (const Group& each : groups)
        for (const Item& item : each.items)
            if (const auto* line = std::get_if<Text>(&item))
                all << line->text;
    return all.join(' ');
}

void Figure::box(const QRectF& rect, double radius, const QColor& fill, const QColor& stroke, double width)
{
    const double inset = stroke.isValid() ? width / 2 / transform(group()).m11() : 0;
    const double corner = std::max(0.0, radius - inset);
    QPainterPath path;
    path.addRoundedRect(rect.adjusted(inset, inset, -inset, -inset), corner, corner);
    add(Shape{path, fill, stroke, width});
}

void Figure::line(QPointF from, QPointF to, const QColor& colour, double width, bool dashed)
{
    QPainterPath path(from);
    path.lineTo(to);
    add(Shape{path, {}, colour, width, dashed});
}

double Figure::text(QPointF at, const QString& text, const TextStyle& style, Align align, double room)
{
    // Zooming moves text but does not enlarge it.
    const double scale = 1 / transform(group()).m11();
    QString shown = printable(text);
    double width = textWidth(shown, style);
    if (width * scale > room) {
        shown = elided(shown, style, room / scale);
        width = textWidth(shown, style);
    }
    if (!shown.isEmpty()) {
        const double baseline = at.y() + halfCapital * style.size * scale;
        add(Text{{at.x(), scale == 1 ? baselineFor(at.y(), style) : baseline}, shown, style, align, scale});
    }
    return width * scale;
}

double Figure::link(QPointF at, const QString& label, const TextStyle& style, const QString& address)
{
    const QPointF anchor(at.x(), baselineFor(at.y(), style));
    const QRectF rect(at.x(), at.y() - lineHeight(style) / 2, textWidth(printable(label), style), lineHeight(style));
    add(Text{.anchor = anchor, .text = printable(label), .style = style, .link = printable(address)});
    line(anchor + QPointF(0, 3), anchor + QPointF(rect.width(), 3), style.colour);
    const Hover hover{.anchor = rect,
                      .heading = elided(printable(address), {13}, 420),
                      .value = QUrl(address).host(QUrl::FullyEncoded).right(40)};
    group().hotspots.push_back({.rect = rect, .hover = [hover](QPointF) { return Hover(hover); }, .link = address});
    return rect.width();
}

double Figure::lines(QPointF topLeft, const QStringList& lines, const TextStyle& style)
{
    for (int i = 0; i < lines.size(); ++i)
        text(topLeft + QPointF(0, (i + 0.5) * lineHeight(style)), lines[i], style);
    return double(lines.size()) * lineHeight(style);
}

QRectF Figure::chip(QPointF at, const QString& label, const TextStyle& style, const QColor& plate, Qt::Corner corner)
{
    const double scale = 1 / transform(group()).m11();
    const double height = std::round(style.size * (style.size < 12 ? 1.3 : 1.6));
    const double width = std::ceil(textWidth(label, style) + style.size * (style.size < 12 ? 0.4 : 0.9));
    QRectF rect(at, QSizeF(width, height) * scale);
    if (corner == Qt::TopRightCorner || corner == Qt::BottomRightCorner)
        rect.moveRight(at.x());
    if (corner == Qt::BottomLeftCorner || corner == Qt::BottomRightCorner)
        rect.moveBottom(at.y());
    box(rect, (style.size < 12 ? 2 : 4) * scale, plate);
    text(rect.center(), label, style, Align::Centre);
    return rect;
}

double baselineFor(double middle, const TextStyle& style)
{
    return std::round(middle + halfCapital * style.size);
}

double lineHeight(const TextStyle& style)
{
    return std::round(style.size * 1.4);
}

} // namespace vitrine
