#include "gui/draw/Marks.h"

#include "gui/draw/Theme.h"

namespace vitrine {
namespace {

/// The shorter side of a rectangle, as it appears.
double apparentSide(Figure& figure, const QRectF& rect)
{
    return std::min(rect.width(), rect.height()) * figure.transform(figure.group()).m11();
}

template <typename AddSymbol>
void drawSymbols(Figure& figure, const PhotoFrame& frame, const PatchSet& patches, AddSymbol addSymbol)
{
    const QRectF first = frame.patchRect({});
    const double side = apparentSide(figure, first);
    const double radius = std::clamp(0.2 * side, 1.0, 5.0) / side * std::min(first.width(), first.height());
    QPainterPath path;
    for (int i = 0; i < int(patches.size()); ++i)
        if (patches[i])
            addSymbol(path, frame.patchRect(frame.geometry.grid().patch(i)).center(), radius);
    if (side >= 16 && !path.isEmpty())
        figure.add(Shape{path, {}, withAlpha(mark::keyline, 0.45), 3});
    if (!path.isEmpty())
        figure.add(Shape{path,
                         {},
                         withAlpha(mark::hover, side < 12 ? 0.6 : 0.9),
                         side < 6    ? 0.5
                         : side < 16 ? 1
                                     : 1.5});
}

} // namespace

void drawGrid(Figure& figure, const PhotoFrame& frame)
{
    const Grid grid = frame.geometry.grid();
    const QRectF seen = frame.seenRect();
    const QRectF shown = seen & frame.rect;
    QPainterPath path;
    for (int column = 0; column <= grid.columns; ++column)
        if (const double x = frame.patchRect({0, column}).left();
            x > frame.rect.left() + 0.5 && x < frame.rect.right() - 0.5) {
            path.moveTo(x, shown.top());
            path.lineTo(x, shown.bottom());
        }
    for (int row = 0; row <= grid.rows; ++row)
        if (const double y = frame.patchRect({row, 0}).top();
            y > frame.rect.top() + 0.5 && y < frame.rect.bottom() - 0.5) {
            path.moveTo(shown.left(), y);
            path.lineTo(shown.right(), y);
        }
    figure.add(
        Shape{path, {}, withAlpha(mark::hover, apparentSide(figure, frame.patchRect({})) < 20 ? 0.14 : 0.24), 1});
}

void drawSeams(Figure& figure, const PhotoFrame& frame, const std::vector<int>& groups)
{
    const Grid grid = frame.geometry.grid();
    QPainterPath path;
    for (const bool isUpright : {false, true}) {
        const auto patchAt = [=](int line, int along) { return isUpright ? Patch{along, line} : Patch{line, along}; };
        const int length = isUpright ? grid.rows : grid.columns;
        for (int line = 1; line < (isUpright ? grid.columns : grid.rows) && !groups.empty(); ++line) {
            bool wasSeam = false;
            for (int along = 0; along <= length; ++along) {
                const bool isSeam = along < length && groups[grid.index(patchAt(line, along))] !=
                                                          groups[grid.index(patchAt(line - 1, along))];
                if (std::exchange(wasSeam, isSeam) == isSeam)
                    continue;
                const QPointF corner = frame.patchRect(patchAt(line, along)).topLeft();
                const QPointF shown(std::clamp(corner.x(), frame.rect.left(), frame.rect.right()),
                                    std::clamp(corner.y(), frame.rect.top(), frame.rect.bottom()));
                isSeam ? path.moveTo(shown) : path.lineTo(shown);
            }
        }
    }
    if (const double side = apparentSide(figure, frame.rect); !path.isEmpty())
        figure.add(Shape{path, {}, withAlpha(mark::hover, side < 200 ? 0.55 : 0.8), side < 200 ? 0.7 : 1.5});
}

void drawCrosses(Figure& figure, const PhotoFrame& frame, const PatchSet& patches)
{
    drawSymbols(figure, frame, patches, [](QPainterPath& path, QPointF centre, double radius) {
        for (const QPointF arm : {QPointF(radius, radius), QPointF(radius, -radius)}) {
            path.moveTo(centre - arm);
            path.lineTo(centre + arm);
        }
    });
}

void drawRings(Figure& figure, const PhotoFrame& frame, const PatchSet& patches)
{
    drawSymbols(figure, frame, patches,
                [](QPainterPath& path, QPointF centre, double radius) { path.addEllipse(centre, radius, radius); });
}

void drawOutline(Figure& figure, const PhotoFrame& frame, const PatchSet& patches, const QColor& colour)
{
    const Grid grid = frame.geometry.grid();
    QRegion cells;
    for (int i = 0; i < grid.count(); ++i)
        if (patches[i])
            cells += QRect(grid.patch(i).column, grid.patch(i).row, 1, 1);
    QPainterPath path;
    path.addRegion(cells);
    const QRectF first = frame.patchRect({});
    path = QTransform(first.width(), 0, 0, first.height(), first.x(), first.y()).map(path.simplified());
    const double side = apparentSide(figure, first);
    const double width = side < 6 ? 1 : side < 14 ? 1.5 : 2;
    figure.add(Shape{path, {}, withAlpha(mark::keyline, 0.7), width + 1});
    figure.add(Shape{path, {}, colour, width});
}

void drawMarker(Figure& figure, const QRectF& rect, const QColor& colour)
{
    const double side = apparentSide(figure, rect);
    const double width = side < 6 ? 0.8 : side < 14 ? 1.5 : 2.2;
    QPainterPath path;
    path.addRect(rect);
    if (side >= 6)
        figure.add(Shape{path, {}, mark::keyline, width + 2});
    figure.add(Shape{path, {}, colour, width});
}

} // namespace vitrine
