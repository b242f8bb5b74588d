#include "gui/views/MapView.h"

#include "gui/draw/Marks.h"
#include "gui/engine/video/Smoothing.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double legendWidth = 112;
constexpr double legendGap = 24;
constexpr double factLine = 18;

/// A number that belongs beside the map.
struct Fact {
    QString value;
    QString meaning;
    QString gloss; ///< Added where there is room.
};

std::vector<Fact> factsOf(const ViewInput& input, const MapView::Map& map)
{
    std::vector<Fact> facts;
    if (const auto hidden = std::ranges::count(map.values.hidden, true); hidden > 0)
        facts.push_back(
            {shareText(map.values.sumOver(map.values.hidden) /
                       (map.values.kind == PatchMap::Kind::Share
                            ? 1
                            : std::max(1e-30F, map.values.sumOver(PatchSet(map.values.grid.count(), true))))),
             "on " + highNormText(hidden) + ", hidden (×)", ": attention sinks"});
    if (map.values.kind == PatchMap::Kind::Reach)
        facts.push_back({reachText(map.values), "of the input is within reach"});
    if (input.geometry().prefix.count() > 0 && !map.elsewhere.isEmpty())
        facts.push_back({(map.values.kind == PatchMap::Kind::Signed ? signedText : shareText)(map.values.elsewhere),
                         map.elsewhere});
    return facts;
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
                   map.scale(pane.input), map.label, valueFormat(map.values));
}

/// A label that does not fit takes a line of its own, under the bar.
bool labelFitsBar(const MapView::Map& map, double width)
{
    return textWidth(map.label, {13}) + 130 <= width;
}

QStringList factLines(const Fact& fact, double width)
{
    return wrapped(fact.value + ' ' + fact.meaning, {13}, width - 4, 3); // The value is a little wider in bold.
}

View::Info withSharedScale(View::Info info)
{
    info.settings.emplace_back(setting::sharedScale);
    return info;
}

} // namespace

ColourScale MapView::Map::scale(const FigureSpec& spec) const
{
    ColourScale result = colourScale(values, spec, look);
    if (heatFrom && result.isSmooth && !result.isSpotlight) {
        result.low = percentile(values.values, *heatFrom);
        if (std::abs(result.low) < 1e-3F * result.high) // The bar would name it with an exponent.
            result.low = 0;
        result.high = percentile(values.values, 1);
        result.clipsHigh = false;
    }
    return result;
}

MapView::MapView(Info info) : View(withSharedScale(std::move(info))) {}

ColourScale MapView::Map::scale(const ViewInput& input) const
{
    ColourScale own = scale(input.spec);
    if (!input.access.smoothing())
        return own;
    // What tells it from the other maps of its figure, and from what was shown before a setting changed.
    const Selection& at = input.at;
    const QString key =
        cacheKey(input.run->spec.photo.name, traceSettingsKey(*input.run->model, input.run->spec), input.spec.view,
                 label, int(input.spec.look), at.firstLayer, at.layer, at.head.value_or(-1), at.patch ? -1 : at.token,
                 at.hidesHighNorm, input.spec.classCount() > 0 && !at.classes.empty() ? at.classes[0] : -1);
    const std::vector<float> ends =
        input.access.smoothing()->average(key, {own.low, own.high}, Smoothing::scaleSeconds);
    // Relevance can grow fivefold within a second, and a scale that lagged that far would be all one colour.
    const float slack = std::abs(own.high - own.low) / 4;
    own.low = std::clamp(ends[0], own.low - slack, own.low + slack);
    own.high = std::clamp(ends[1], own.high - slack, own.high + slack);
    own.clipsLow |= own.low != 0;
    own.clipsHigh = true;
    return own;
}

void MapView::draw(const Pane& pane, const QRectF& area) const
{
    const ViewInput& input = pane.input;
    const Map drawn = map(input);
    const double aspect = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Photo);
    const QSizeF margin = numbersMargin(input.spec);

    // The legend goes wherever it leaves the larger picture.
    const QRectF space = area.adjusted(margin.width(), margin.height(), 0, 0);
    const QRectF beside = fitted(aspect, space.adjusted(0, 0, -legendGap - legendWidth, 0));
    const double least = std::min(space.width(), 300.0);
    const QRectF below = fitted(aspect, space.adjusted(0, 0, 0, -legendHeight(input, drawn, least)));
    const bool isBeside = beside.width() >= below.width() && area.height() >= 280;
    const QRectF rect = !pane.hasColourBar ? fitted(aspect, space) : isBeside ? beside : below;

    QRectF zoomArea = area;
    if (pane.hasColourBar && isBeside) {
        const double height = std::max(rect.height(), std::min(space.height(), 340.0));
        drawLegendBeside(
            pane, {rect.right() + legendGap, std::round(rect.center().y() - height / 2), legendWidth, height}, drawn);
        zoomArea.setRight(rect.right());
    } else if (pane.hasColourBar) {
        const double width = std::max(rect.width(), least);
        drawLegendBelow(
            pane, {std::round(std::min(rect.center().x() - width / 2, area.right() - width)), rect.bottom(), width, 0},
            drawn, drawn.scale(input));
        zoomArea.setBottom(rect.bottom());
    }
    drawPicture(pane, rect, zoomArea, drawn, drawn.scale(input));
}

void MapView::drawPicture(const Pane& pane, const QRectF& rect, const QRectF& zoomArea, const Map& map,
                          const ColourScale& scale) const
{
    Figure& figure = pane.figure;
    const PhotoFrame frame{rect, pane.input.geometry().withPatchSize(map.values.patchSize)};
    figure.startGroup(zoomArea);
    const auto readOut = drawMapPicture(pane, frame, map.values, scale);
    const auto stress = pane.input.spec.grid && map.values.patchSize != 1
                            ? drawGridNumbers(pane, frame.seenRect(), rect.topLeft(), frame.geometry.grid())
                            : nullptr;

    if (pane.isLive) {
        const auto hover = [=](QPointF point) {
            Hover result = readOut(point);
            if (const auto patch = frame.patchAt(point); patch && stress)
                result.marks = [=](Figure& overlay) { stress(overlay, *patch); };
            return result;
        };
        figure.group().hotspots.push_back(
            {rect, hover,
             accepts(setting::query) ? pinPatch(frame.withPatchSize(pane.input.run->shape().patchSize)) : nullptr});
    }
    figure.startGroup();
}

void MapView::drawBare(const Pane& pane, const QRectF& rect) const
{
    const Map drawn = map(pane.input);
    drawMap(pane, {rect, pane.input.geometry()}, drawn.values, drawn.scale(pane.input), 0);
}

double MapView::heightFor(const ViewInput& input, double width) const
{
    const QSizeF margin = numbersMargin(input.spec);
    const double picture = (width - margin.width()) / PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Photo);
    return std::ceil(picture) + margin.height() +
           legendHeight(input, map(input), std::min(width - margin.width(), 300.0));
}

RawValues MapView::values(const ViewInput& input) const
{
    const PatchMap patches = map(input).values;
    return {{"row", "column"}, {patches.grid.rows, patches.grid.columns}, patches.values};
}

SettingList mapSettings(SettingList more)
{
    more.insert(more.end(), {setting::look, setting::highNorm, setting::colourMap, setting::opacity, setting::grid,
                             setting::outline, setting::simple});
    return more;
}

std::function<Hover(QPointF)> drawMapPicture(const Pane& pane, const PhotoFrame& frame, const PatchMap& map,
                                             const ColourScale& scale)
{
    drawMap(pane, frame, map, scale, 6);
    sayIfAllZero(pane, frame.rect, map);
    if (!frame.seenRect().adjusted(-1, -1, 1, 1).contains(frame.rect)) {
        QPainterPath crop;
        crop.addRect(frame.seenRect() & frame.rect);
        pane.figure.add(Shape{crop, {}, withAlpha(mark::hover, 0.6), 1, true});
    }
    if (pane.input.at.patch)
        drawMarker(pane.figure,
                   frame.withPatchSize(pane.input.queryGeometry().patchSize).patchRect(*pane.input.at.patch),
                   mark::query);
    return pane.isLive ? patchReadOut(pane.input, frame, map, map.hidden) : nullptr;
}

void drawLegendBelow(const Pane& pane, const QRectF& area, const MapView::Map& map, const ColourScale& scale)
{
    const bool fits = labelFitsBar(map, area.width());
    drawFlatBar(pane, area.translated(0, 10), scale, fits ? map.label : QString(), valueFormat(map.values));
    double y = area.top() + 10 + flatBarHeight + factLine / 2;
    if (!fits) {
        pane.figure.text({area.x(), y}, map.label, pane.muted(), Align::Left, area.width());
        y += factLine;
    }
    for (const Fact& fact : factsOf(pane.input, map)) {
        double indent = pane.figure.text({area.x(), y}, fact.value, pane.strong());
        QStringList lines = factLines(fact, area.width());
        lines[0].remove(0, fact.value.size());
        for (const QString& line : lines) {
            pane.figure.text({area.x() + std::exchange(indent, 0), y}, line, pane.muted());
            y += factLine;
        }
    }
}

double legendHeight(const ViewInput& input, const MapView::Map& map, double width)
{
    qsizetype lines = labelFitsBar(map, width) ? 0 : 1;
    for (const Fact& fact : factsOf(input, map))
        lines += factLines(fact, width).size();
    return 10 + flatBarHeight + factLine * double(lines);
}

QString crossesKey(double width)
{
    for (const char* text : {"× hides a high-norm token (an attention sink), which draws attention whatever it shows",
                             "× hides a high-norm token (an attention sink)", "× hides a high-norm token"})
        if (textWidth(text, {13}) <= width)
            return text;
    return "× high-norm";
}

QString reachText(const PatchMap& reach)
{
    return shareText(double(std::ranges::count(reach.groups, 1)) / reach.grid.count());
}

QString highNormText(qint64 count)
{
    return countText(count, "high-norm token", "high-norm tokens");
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
