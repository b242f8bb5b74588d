#include "gui/draw/Card.h"
#include "gui/views/tour/Diagram.h"

#include <cmath>

namespace vitrine::tour {

void drawLayerDiagram(const Pane& pane, const QRectF& area, double scale)
{
    Figure& figure = pane.figure;
    const Theme& colours = pane.colours;
    const ModelShape& shape = pane.input.run->shape();
    const QRectF inside = drawCard(pane, area, std::round(12 * scale));
    const TextStyle small = pane.muted(qRound(13 * scale));
    const double line = lineHeight(small);
    figure.text({inside.left(), inside.top() + line / 2}, "Inside each layer", pane.strong(qRound(14 * scale)));

    // Each half is a norm, a branch and a sum. The seven arrows share the height that is left.
    const bool isTall = area.height() >= 430 * scale;
    const double normHeight = std::round(26 * scale);
    const double branchHeight = std::round((isTall ? 60 : 42) * scale);
    const double sumSide = 2 * std::round(10 * scale);
    const double arrow = std::floor((inside.height() - 3 * line - 4 - 2 * (normHeight + branchHeight + sumSide)) / 7.8);
    const double width = inside.width() - std::round(18 * scale);
    const double middle = std::round(inside.left() + width / 2);
    const QString tokens = countText(pane.input.geometry().tokenCount()) + " × " + countText(shape.width);

    figure.text({middle, inside.bottom() - line / 2 + 2}, tokens + " in", small, Align::Centre);
    double y = inside.bottom() - line;
    const auto rise = [&](double length, QSizeF size) {
        drawArrow(figure, QList<QPointF>{{middle, y}, {middle, y - length}}, colours.edge);
        y -= length + size.height();
        return QRectF(QPointF(middle - size.width() / 2, y), size);
    };
    const auto half = [&](const QString& name, const QStringList& details) {
        const double fork = y - std::round(0.4 * arrow);
        const QRectF norm = rise(std::round(1.4 * arrow), {2 * std::round(0.3 * width), normHeight});
        figure.box(norm, 6, colours.field);
        drawLabel(pane, norm, "LayerNorm", {}, scale);
        const QRectF branch = rise(arrow, {2 * std::floor(width / 2), branchHeight});
        figure.box(branch, 6, colours.tint, colours.accent);
        drawLabel(pane, branch.adjusted(4, 0, -4, 0), name, details, scale);
        const QRectF sum = rise(arrow, {sumSide, sumSide});
        figure.box(sum, sumSide / 2, colours.panel, colours.edge, 1.5);
        for (const QPointF arm : {QPointF(sumSide / 4, 0), QPointF(0, sumSide / 4)})
            figure.line(sum.center() - arm, sum.center() + arm, colours.text, 1.5);
        const double level = sum.center().y();
        const double side = inside.right() - 2;
        drawArrow(figure, QPolygonF({QPointF(middle, fork), {side, fork}, {side, level}, {sum.right(), level}}),
                  colours.edge);
        figure.text({sum.left() - 8, level}, "residual", small, Align::Right);
    };
    half("Multi-head attention",
         {countText(shape.heads, "head", "heads") + " of " + countText(shape.headWidth()) + " numbers",
          "tokens read each other"});
    half(shape.gatedMlp ? "Gated MLP" : "MLP",
         {QString("%1 → %2 → %1").arg(countText(shape.width), countText(shape.mlpSize)), "each token by itself"});
    figure.text({middle, rise(arrow, {0, line}).center().y() - 1}, tokens + " out", small, Align::Centre);
}

} // namespace vitrine::tour
