#include "gui/views/tour/Pictures.h"

#include "gui/draw/Marks.h"
#include "gui/draw/Math.h"
#include "gui/views/Analyses.h"
#include "gui/views/parts/ColourBar.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>
#include <numeric>

namespace vitrine::tour {
namespace {

constexpr double badgeSide = 20;

double largestSize(const Numbers& values)
{
    const auto [low, high] = std::ranges::minmax(values);
    return std::max({-low, high, 1e-9F});
}

/// Beside `patch`, inside `area` and clear of all that is `taken`.
QRectF freePlace(const QRectF& patch, const QRectF& area, const std::vector<QRectF>& taken)
{
    QRectF badge(0, 0, badgeSide, badgeSide);
    for (int ring = 0; ring < 4; ++ring)
        for (const QPointF way : {QPointF(0, -1), {0, 1}, {1, 0}, {-1, 0}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}) {
            const double reach = badgeSide / 2 + 3 + ring * (badgeSide + 2);
            badge.moveCenter(patch.center() + QPointF(way.x() * (std::min(patch.width() / 2, 20.0) + reach),
                                                      way.y() * (std::min(patch.height() / 2, 20.0) + reach)));
            if (area.contains(badge) &&
                std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(badge); }))
                return badge;
        }
    return {};
}

std::optional<QRectF> rectOfToken(const PhotoFrame& frame, int token)
{
    const int index = token - frame.geometry.prefix.count();
    return index < 0 ? std::nullopt : std::optional(frame.patchRect(frame.geometry.grid().patch(index)));
}

} // namespace

QString letter(std::size_t index)
{
    return QChar('A' + int(index));
}

QString subscripted(QChar symbol, std::size_t index)
{
    return QString(symbol) + QChar(u'₁' + int(index));
}

void drawBadge(Figure& figure, QPointF centre, const QString& text, const QColor& plate, const QColor& ink)
{
    const QPointF middle = centre.toPoint();
    figure.box({middle - QPointF(badgeSide, badgeSide) / 2, QSizeF(badgeSide, badgeSide)}, 4, plate);
    figure.text(middle, text, {13, ink, QFont::DemiBold}, Align::Centre);
}

void drawToken(const Pane& pane, const QRectF& rect, int token)
{
    const InputGeometry& geometry = pane.input.geometry();
    const Query query = queryFor(geometry, token);
    if (query.kind == Query::Kind::Patch) {
        const int side = geometry.patchSize;
        const QImage tile =
            analyses::inputImage(pane.input).copy(query.patch.column * side, query.patch.row * side, side, side);
        pane.figure.add(Picture{rect, 4, {{tile, rect, Picture::Kind::Blocks}}});
        return;
    }
    pane.figure.box(rect, 4, pane.colours.tint, pane.colours.accent);
    pane.figure.text(rect.center(),
                     query.kind == Query::Kind::ClassToken     ? "c"
                     : query.kind == Query::Kind::Distillation ? "d"
                                                               : "r",
                     {13, pane.colours.accent, QFont::DemiBold}, Align::Centre);
}

void drawStrip(Figure& figure, const QRectF& rect, const Numbers& values, const QColor& colour, double limit)
{
    limit = limit > 0 ? limit : largestSize(values);
    Chart{rect, Axis::counting(0, int(values.size()) - 1), {-limit, limit}}.bars(figure, values, colour);
}

void drawPointers(const Pane& pane, const Chart& chart, const QPolygonF& points)
{
    std::vector<int> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int index) { return points[index].x(); });
    const double pitch = badgeSide + 3;
    double last = chart.rect.left() + badgeSide / 2 - pitch;
    for (int left = int(order.size()); const int index : order) {
        const QPointF point = chart.at(points[index].x(), points[index].y());
        last = std::min(std::max(point.x(), last + pitch), chart.rect.right() - badgeSide / 2 - --left * pitch);
        const QPointF badge(last, chart.rect.top() - badgeSide / 2 - 6);
        QPainterPath leader;
        leader.addPolygon(QPolygonF({badge, {last, chart.rect.top() - 6}, {point.x(), chart.rect.top()}, point}));
        pane.figure.add(Shape{leader, {}, pane.colours.edge, 1, true});
        drawBadge(pane.figure, badge, letter(index), pane.colours.field, pane.colours.text);
        drawDot(pane.figure, point, 3.5, pane.colours.text, pane.colours.panel);
    }
}

PhotoFrame frameIn(const Pane& pane, const QRectF& rect, double aspect)
{
    const InputGeometry& geometry = pane.input.geometry();
    QRectF photo = fitted(aspect > 0 ? aspect : PhotoFrame::aspect(geometry, PhotoFrame::Extent::Seen), rect);
    if (photo.width() > 0.96 * rect.width() && photo.height() > 0.96 * rect.height())
        photo = rect;
    else if (photo.width() < 0.8 * rect.width() || photo.height() < 0.8 * rect.height())
        drawCard(pane, rect);
    return {photo, geometry, PhotoFrame::Extent::Seen};
}

void drawMarked(const Pane& pane, const PhotoFrame& frame, const Marked& marked, bool withBadges,
                const std::function<Hover(QPointF)>& readOut)
{
    std::vector<int> tokens = marked.keys;
    tokens.push_back(marked.token);
    std::vector<QRectF> taken;
    for (std::size_t i = 0; i < tokens.size(); ++i)
        if (const auto rect = rectOfToken(frame, tokens[i])) {
            drawMarker(pane.figure, *rect, i == marked.keys.size() ? mark::query : mark::hover);
            if (rect->width() < 40)
                taken.push_back(*rect);
        }
    for (std::size_t i = 0; i < tokens.size() && withBadges && !marked.keys.empty(); ++i) {
        const auto rect = rectOfToken(frame, tokens[i]);
        const bool isQuery = i == marked.keys.size();
        if (const QRectF place = rect ? freePlace(*rect, frame.rect, taken) : QRectF(); !place.isNull()) {
            taken.push_back(place);
            drawBadge(pane.figure, place.center(), isQuery ? "q" : subscripted(marked.symbol, i),
                      isQuery ? mark::query : mark::hover, mark::keyline);
        }
    }

    const auto hover = [=, choosesKey = !marked.keys.empty()](QPointF point) {
        const auto patch = frame.patchAt(point);
        if (!patch)
            return Hover();
        const QPointF place = placeOf(frame.geometry, *patch);
        if (choosesKey)
            return Hover{.chooses = [=](Scene& scene) { scene.figure.key = Query::at(place); }};
        return readOut ? readOut(point) : Hover{.place = place};
    };
    pane.figure.group().hotspots.push_back({frame.rect, hover, marked.token >= 0 ? pinPatch(frame) : nullptr});
}

Column photoColumn(const Marked& marked)
{
    return {[=](const Pane& pane, const QRectF& rect) {
        const PhotoFrame frame = frameIn(pane, rect);
        drawInput(pane, frame, pane.input.run->spec.experiments);
        drawGrid(pane.figure, frame);
        drawMarked(pane, frame, marked, true);
    }};
}

Column mapColumn(const PatchMap& map, const ColourScale& scale, const QString& label, const Marked& marked,
                 bool withBadges)
{
    const ValueFormat format = map.kind == PatchMap::Kind::Share ? shareText : numberText;
    return {[=](const Pane& pane, const QRectF& rect) {
                const PhotoFrame frame = frameIn(pane, rect);
                drawMap(pane, frame, map, scale, 6);
                drawMarked(pane, frame, marked, withBadges, [=](QPointF point) {
                    const Patch patch = frame.patchAt(point).value_or(Patch());
                    return Hover{.place = placeOf(frame.geometry, patch),
                                 .anchor = frame.patchRect(patch),
                                 .heading = capitalised(tokenName(frame.geometry, frame.geometry.token(patch))),
                                 .value = format(map.values[map.grid.index(patch)]),
                                 .note = label};
                });
                const QRectF above = frame.rect.width() < 0.8 * rect.width() ? rect : frame.rect;
                if (pane.hasColourBar)
                    drawFlatBar(pane, {above.left(), rect.bottom() + 7, above.width(), 0}, scale, label, format);
            },
            true};
}

Column vectorColumn(const Numbers& values, const std::vector<int>& lettered, const QString& noun)
{
    return {[=](const Pane& pane, const QRectF& rect) {
        const auto [low, high] = std::ranges::minmax(values);
        Axis across = Axis::counting(0, int(values.size()) - 1);
        across.format = nullptr;
        const QRectF inside = drawCard(pane, rect, 10).adjusted(0, lettered.empty() ? 0 : 16, 0, 0);
        Axis up = Axis::covering(std::min(low, 0.0F), std::max(high, 0.0F));
        up.ticks = roundTicks(up.from, up.to, std::max(4, int(inside.height() / 30)));
        const Chart chart = Chart::draw(pane, inside, across, up);
        chart.bars(pane.figure, values, pane.colours.accent);
        QPolygonF points;
        for (const int index : lettered)
            points << QPointF(index, values[index]);
        drawPointers(pane, chart, points);

        const auto hover = [=, colours = pane.colours](QPointF point) {
            const int index = std::clamp(qRound(chart.valuesAt(point).x()), 0, int(values.size()) - 1);
            const QPointF tip = chart.at(index, values[index]);
            return Hover{.anchor = {tip, QSizeF(4, 4)},
                         .heading = QString("%1 %2 of %3").arg(noun, countText(index + 1), countText(values.size())),
                         .value = numberText(values[index]),
                         .marks = [=](Figure& overlay) { drawDot(overlay, tip, 4, colours.text, colours.panel); }};
        };
        pane.figure.group().hotspots.push_back({chart.rect, hover});
    }};
}

Column sumColumn(const std::vector<NamedVector>& parts)
{
    return {[=](const Pane& pane, const QRectF& rect) {
        const QRectF inside = drawCard(pane, rect, 10);
        double limit = 0;
        double names = 0;
        for (const NamedVector& part : parts) {
            limit = std::max(limit, largestSize(part.values));
            names = std::max(names, formulaWidth(part.name, pane.plain(14)));
        }
        QRectF line(inside.topLeft(), QSizeF(inside.width(), inside.height() / double(parts.size())));
        for (const NamedVector& part : parts) {
            const bool isResult = &part == &parts.back();
            if (isResult)
                pane.figure.line(line.topLeft(), line.topRight(), pane.colours.line);
            drawFormula(pane.figure, {line.left() + names, line.center().y()}, part.name, pane.plain(14), Align::Right);
            drawStrip(pane.figure, line.adjusted(names + 10, 1, 0, -1), part.values,
                      isResult ? pane.colours.accent : pane.colours.muted, limit);
            line.moveTop(line.bottom());
        }
    }};
}

} // namespace vitrine::tour
