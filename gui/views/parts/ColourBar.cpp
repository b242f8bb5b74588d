#include "gui/views/parts/ColourBar.h"

#include <cmath>
#include <span>

namespace vitrine {
namespace {

void drawRamp(const Surface& pane, const QRectF& rect, ColourMap colours)
{
    const bool upright = rect.height() > rect.width();
    QImage ramp(upright ? QSize(1, 256) : QSize(256, 1), QImage::Format_RGB32);
    const std::span pixels(reinterpret_cast<QRgb*>(ramp.bits()), 256);
    std::ranges::copy(colourTable(colours), pixels.begin());
    if (upright)
        std::ranges::reverse(pixels);
    pane.figure.add(Picture{rect, 3, {{ramp, rect}}});
    pane.figure.box(rect, 3, {}, withAlpha(pane.colours.edge, 0.4));
}

QString lowText(const ColourScale& scale, const ValueFormat& format)
{
    return (scale.clipsLow ? "≤ " : "") + format(scale.low);
}

QString highText(const ColourScale& scale, const ValueFormat& format)
{
    return (scale.clipsHigh ? "≥ " : "") + format(scale.high);
}

} // namespace

void drawFlatBar(const Surface& pane, const QRectF& area, const ColourScale& scale, const QString& label,
                 const ValueFormat& format)
{
    drawRamp(pane, {area.x(), area.y(), area.width(), 8}, scale.colours);
    const double y = area.y() + 22;
    const double left = area.left() + pane.figure.text({area.left(), y}, lowText(scale, format), pane.muted()) + 10;
    const double right =
        area.right() - pane.figure.text({area.right(), y}, highText(scale, format), pane.muted(), Align::Right) - 10;
    if (right - left > 50)
        pane.figure.text({(left + right) / 2, y}, label, pane.muted(), Align::Centre, right - left);
}

void drawUprightBar(const Surface& pane, const QRectF& area, const ColourScale& scale, const QString& label,
                    const ValueFormat& format)
{
    Figure& figure = pane.figure;
    const double top =
        area.top() +
        figure.lines(area.topLeft() - QPointF(0, 3), wrapped(label, pane.muted(), area.width(), 3), pane.muted()) + 6;
    const QRectF bar(area.x(), top, 16, std::max(32.0, area.bottom() - top));
    drawRamp(pane, bar, scale.colours);

    const double x = bar.right() + 10;
    figure.text({x, bar.top() + 6}, highText(scale, format), pane.plain(14));
    figure.text({x, bar.bottom() - 6}, lowText(scale, format), pane.plain(14));
    QString last;
    const std::vector<double> decades{scale.high / 100, scale.high / 10};
    for (const double tick : scale.isLog ? decades : roundTicks(scale.low, scale.high, int(bar.height() / 70))) {
        const double y = std::round(bar.bottom() - scale.position(float(tick)) * bar.height()) + 0.5;
        if (y < bar.top() + 30 || y > bar.bottom() - 30 || format(tick).isEmpty() ||
            format(tick) == format(scale.low) || format(tick) == format(scale.high) ||
            std::exchange(last, format(tick)) == format(tick))
            continue;
        figure.line({bar.right(), y}, {bar.right() + 5, y}, pane.colours.edge);
        figure.text({x, y}, format(tick), pane.plain(14));
    }
}

} // namespace vitrine
