#include "gui/draw/Card.h"

namespace vitrine {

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
