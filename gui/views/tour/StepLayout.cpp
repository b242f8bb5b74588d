#include "gui/figures/drawing/Math.h"
#include "gui/views/tour/Step.h"

#include <cmath>

namespace vitrine::tour {
namespace {

constexpr double leastWideStep = 740;
constexpr double columnGap = 22;
constexpr double aboveColumn = 62;
constexpr double belowColumn = 44;
constexpr double leastPicture = 96;

/// The height at which the photo fills a column of that width, within what suits the charts beside it.
double pictureHeight(const ViewInput& input, double width)
{
    return std::round(width / std::clamp(PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen), 1.0, 1.6));
}

void drawColumn(const Pane& pane, const Step& step, int index, const QRectF& picture)
{
    const auto line = [&](double y, const char* key, const TextStyle& style) {
        drawFormula(pane.figure, {picture.left(), y}, step.script.ofColumn(index, key), style, Align::Left,
                    picture.width());
    };
    line(picture.top() - 47, "equation", pane.plain(20));
    line(picture.top() - 17, "words", pane.muted(14));
    step.columns[index].draw(pane, picture);
    if (!step.columns[index].hasBar)
        line(picture.bottom() + 22, "shape", pane.muted(14));
}

void drawStacked(const Pane& pane, const QRectF& area, const Step& step)
{
    const double table = uprightTableHeight(step.table);
    const double margins = aboveColumn + belowColumn;
    const bool hasTable = area.height() - table >= margins + leastPicture;
    const double space = area.height() - (hasTable ? table : 0);
    const int all = int(step.columns.size());
    const int count = std::clamp(int(space / (margins + leastPicture)), 1, all);
    const double height =
        std::clamp(std::floor(space / count - margins), 40.0, std::max(40.0, pictureHeight(pane.input, area.width())));
    double y = area.top();
    for (int index = all - count; index < all; ++index, y += margins + height)
        drawColumn(pane, step, index, {area.left(), y + aboveColumn, area.width(), height});
    if (hasTable)
        drawUprightTable(pane, {area.left(), y, area.width(), table}, step.table);
}

} // namespace

void drawStep(const Pane& pane, const QRectF& area, const Step& step)
{
    if (area.width() < leastWideStep) {
        drawStacked(pane, area, step);
        return;
    }
    const double width = std::floor((area.width() - 2 * columnGap) / 3);
    const double table = tableHeight(step.table, area.height());
    const double rest = aboveColumn + belowColumn + table;
    const double height = std::clamp(std::floor(area.height() - rest), 40.0, pictureHeight(pane.input, width));
    QRectF picture(area.left(), std::round(area.center().y() - (height + rest) / 2) + aboveColumn, width, height);
    const double bottom = picture.bottom() + belowColumn;
    for (int index = 0; index < int(step.columns.size()); ++index) {
        if (index > 0) {
            const QPointF tip(picture.left() - columnGap / 2 + 3, picture.center().y());
            QPainterPath chevron;
            chevron.addPolygon(QPolygonF({tip + QPointF(-5, -6), tip, tip + QPointF(-5, 6)}));
            pane.figure.add(Shape{chevron, {}, pane.colours.edge, 1.3});
        }
        picture.setWidth(step.columns[index].span * (width + columnGap) - columnGap);
        drawColumn(pane, step, index, picture);
        picture.moveLeft(picture.right() + columnGap);
    }
    drawTable(pane, {area.left(), bottom, 3 * width + 2 * columnGap, table}, step.table, width + columnGap / 2);
}

double stepHeight(const ViewInput& input, const Step& step, double width)
{
    return double(step.columns.size()) * (aboveColumn + belowColumn + std::min(220.0, pictureHeight(input, width))) +
           uprightTableHeight(step.table);
}

} // namespace vitrine::tour
