#include "gui/draw/Card.h"

namespace vitrine {

QRectF drawCard(const Surface& surface, const QRectF& rect, double margin)
{
    surface.figure.box(rect, 10, surface.colours.panel, surface.colours.line);
    return rect.adjusted(margin, margin, -margin, -margin);
}

void drawNotice(const Surface& surface, const QRectF& area, const QString& text)
{
    const TextStyle style = surface.plain(15);
    const double width = std::min(area.width(), 460.0);
    const QStringList lines = wrapped(text, style, width - 40, 6);
    QRectF card(0, 0, width, double(lines.size()) * lineHeight(style) + 40);
    card.moveCenter(area.center());
    surface.figure.lines(drawCard(surface, card.toRect(), 20).topLeft(), lines, style);
}

} // namespace vitrine
