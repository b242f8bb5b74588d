#include "gui/views/MapView.h"

#include "gui/figures/drawing/Marks.h"
#include "gui/figures/drawing/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double legendWidth = 112;
constexpr double legendGap = 24;
constexpr double factLine = 19;
constexpr QSizeF numbersMargin(28, 22);

/// A number that belongs beside the map.
struct Fact {
    QString value;
    QString meaning;
    QString gloss; ///< Added where there is room.
};

std::vector<Fact> factsOf(const ViewInput& input, const MapView::Map& map)
{
    std::vector<Fact> facts;
    if (const QString hidden = hiddenScratchText(map.values); !hidden.isEmpty())
        facts.push_back(
            {shareText(map.values.sumOver(map.values.hidden) /
                       (map.values.kind == PatchMap::Kind::Share
                            ? 1
                            : std::max(1e-30F, map.values.sumOver(PatchSet(map.values.grid.count(), true))))),
             hidden, ", the model's working space"});
    if (input.geometry().prefix.count() > 0 && !map.elsewhere.isEmpty())
        facts.push_back({shareText(map.values.elsewhere), map.elsewhere});
    return facts;
}

ColourScale scaleOf(const ViewInput& input, const MapView::Map& map)
{
    return colourScale(map.values, input.spec, map.look);
}

void drawLegendBeside(const Pane& pane, const QRectF& area, const MapView::Map& map)
{
    double bottom = area.bottom() + 3;
    for (const Fact& fact : factsOf(pane.input, map)) {
        const QStringList lines =
            wrapped(area.height() > 400 ? fact.meaning + fact.gloss : fact.meaning, pane.muted(), area.width(), 5);
        bottom -= double(lines.size()) * lineHeight(pane.muted());
        pane.figure.lines({area.x(), bottom}, lines, pane.muted());
        pane.figure.text({area.x(), bottom - 15}, fact.value, pane.strong(20), Align::Left, area.width());
        bottom -= 42;
    }
    drawUprightBar(pane, {area.topLeft(), QPointF(area.right(), std::min(area.bottom(), bottom - 14))},
                   scaleOf(pane.input, map), map.label, valueFormat(map.values));
}

void drawLegendBelow(const Pane& pane, const QRectF& area, const MapView::Map& map)
{
    drawFlatBar(pane, area, scaleOf(pane.input, map), map.label, valueFormat(map.values));
    double y = area.top() + flatBarHeight + factLine / 2;
    for (const Fact& fact : factsOf(pane.input, map)) {
        const double width = pane.figure.text({area.x(), y}, fact.value, pane.strong()) + 5;
        pane.figure.text({area.x() + width, y}, fact.meaning, pane.muted(), Align::Left, area.width() - width);
        y += factLine;
    }
}

double legendHeight(const ViewInput& input, const MapView::Map& map)
{
    return 10 + flatBarHeight + factLine * double(factsOf(input, map).size());
}

} // namespace

void MapView::draw(const Pane& pane, const QRectF& area) const
{
    const ViewInput& input = pane.input;
    Figure& figure = pane.figure;
    const Map drawn = map(input);
    const double aspect = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Photo);
    const QSizeF margin = input.spec.grid ? numbersMargin : QSizeF(0, 0);

    // The legend goes wherever it leaves the larger picture.
    const QRectF space = area.adjusted(margin.width(), margin.height(), 0, 0);
    const QRectF beside = fitted(aspect, space.adjusted(0, 0, -legendGap - legendWidth, 0));
    const QRectF below = fitted(aspect, space.adjusted(0, 0, 0, -legendHeight(input, drawn)));
    const bool isBeside = beside.width() >= below.width() && area.height() >= 280;
    const PhotoFrame frame{!pane.hasColourBar ? fitted(aspect, space) : isBeside ? beside : below, input.geometry()};
    const QRectF rect = frame.rect;

    QRectF zoomArea = area;
    if (pane.hasColourBar && isBeside) {
        const double height = std::max(rect.height(), std::min(space.height(), 340.0));
        drawLegendBeside(
            pane, {rect.right() + legendGap, std::round(rect.center().y() - height / 2), legendWidth, height}, drawn);
        zoomArea.setRight(rect.right());
    } else if (pane.hasColourBar) {
        const double width = std::max(rect.width(), std::min(area.width(), 300.0));
        drawLegendBelow(
            pane,
            {std::round(std::min(rect.center().x() - width / 2, area.right() - width)), rect.bottom() + 10, width, 0},
            drawn);
        zoomArea.setBottom(rect.bottom());
    }

    figure.startGroup(zoomArea);
    drawMap(pane, frame, drawn.values, scaleOf(input, drawn), 6);
    sayIfAllZero(pane, rect, drawn.values);
    if (!frame.seenRect().adjusted(-1, -1, 1, 1).contains(rect)) {
        QPainterPath crop;
        crop.addRect(frame.seenRect() & rect);
        figure.add(Shape{crop, {}, withAlpha(mark::hover, 0.6), 1, true});
    }
    if (input.at.patch)
        drawMarker(figure, frame.patchRect(*input.at.patch), mark::query);
    const auto stress =
        input.spec.grid ? drawGridNumbers(pane, frame.seenRect(), rect.topLeft(), frame.geometry.grid()) : nullptr;

    if (pane.isLive) {
        const auto hover = [=, readOut = patchReadOut(input, frame, drawn.values, drawn.values.hidden)](QPointF point) {
            Hover result = readOut(point);
            if (const auto patch = frame.patchAt(point); patch && stress)
                result.marks = [=](Figure& overlay) { stress(overlay, *patch); };
            return result;
        };
        figure.group().hotspots.push_back({rect, hover, accepts(setting::query) ? pinPatch(frame) : nullptr});
    }
    figure.startGroup();
}

void MapView::drawBare(const Pane& pane, const QRectF& rect) const
{
    const Map drawn = map(pane.input);
    drawMap(pane, {rect, pane.input.geometry()}, drawn.values, scaleOf(pane.input, drawn), 0);
}

double MapView::heightFor(const ViewInput& input, double width) const
{
    const QSizeF margin = input.spec.grid ? numbersMargin : QSizeF(0, 0);
    const double picture = (width - margin.width()) / PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Photo);
    return std::ceil(picture) + margin.height() + legendHeight(input, map(input));
}

RawValues MapView::values(const ViewInput& input) const
{
    const PatchMap patches = map(input).values;
    return {{"row", "column"}, {patches.grid.rows, patches.grid.columns}, patches.values};
}

SettingList mapSettings(SettingList more)
{
    more.insert(more.end(), {setting::look, setting::scratch, setting::colourMap, setting::opacity, setting::grid,
                             setting::outline});
    return more;
}

QString hiddenScratchText(const PatchMap& map)
{
    const auto count = std::ranges::count(map.hidden, true);
    return count == 0 ? QString()
                      : "on " + countText(count, "hidden scratch patch", "hidden scratch patches") + "\u00A0(×)";
}

std::function<void(Figure&, Patch)> drawGridNumbers(const Pane& pane, const QRectF& rect, QPointF corner, Grid grid)
{
    const QSizeF cell(rect.width() / grid.columns, rect.height() / grid.rows);
    const double zoom = pane.figure.zoom.scale;
    const auto above = [=](int column) {
        return QPointF(rect.left() + (column + 0.5) * cell.width(), corner.y() - 12 / zoom);
    };
    const auto left = [=](int row) {
        return QPointF(corner.x() - 17 / zoom, rect.top() + (row + 0.5) * cell.height());
    };
    for (int column = 0; column < grid.columns; column += int(std::ceil(22 / (cell.width() * zoom))))
        pane.figure.text(above(column), QString::number(column + 1), pane.muted(), Align::Centre);
    for (int row = 0; row < grid.rows; row += int(std::ceil(16 / (cell.height() * zoom))))
        pane.figure.text(left(row), QString::number(row + 1), pane.muted(), Align::Centre);

    return [=, style = pane.strong(), paper = pane.figure.background](Figure& overlay, Patch patch) {
        for (const auto& [at, number] :
             {std::pair(above(patch.column), patch.column), std::pair(left(patch.row), patch.row)}) {
            overlay.box({at - QPointF(13, 9) / zoom, QSizeF(26, 18) / zoom}, 0, paper);
            overlay.text(at, QString::number(number + 1), style, Align::Centre);
        }
    };
}

} // namespace vitrine
