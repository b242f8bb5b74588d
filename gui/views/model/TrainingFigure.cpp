#include "gui/views/model/TrainingFigure.h"

#include "core/analysis/Attention.h"
#include "core/analysis/ModelStatistics.h"
#include "core/model/Model.h"
#include "core/model/Trace.h"
#include "gui/draw/Chart.h"
#include "gui/views/model/Tiles.h"
#include "gui/views/parts/MapPicture.h"

#include <cmath>
#include <numeric>

namespace vitrine {
namespace {

constexpr int mostTrainingTiles = 16;
constexpr double trainingGap = 12;

/// A card with a heading and, where there is room, a value. Returns the space under them.
QRectF drawTrainingCard(const Surface& pane, const QRectF& rect, const QString& heading, const QString& value = {})
{
    const QRectF inside = drawCard(pane, rect, 12);
    const double y = inside.top() + 7;
    const double taken = pane.figure.text({inside.left(), y}, heading, pane.strong(14), Align::Left, inside.width());
    if (taken + 10 + textWidth(value, pane.muted()) <= inside.width())
        pane.figure.text({inside.right(), y}, value, pane.muted(), Align::Right);
    return inside.adjusted(0, 24, 0, 0);
}

Axis trainingStepAxis(const TrainingHistory& history)
{
    const double last = std::max(1, history.plannedSteps);
    return {.to = last, .title = "Step", .ticks = {0, last}};
}

/// The first `reached` points stand out, and the last of them has a dot.
void drawTrainingCurve(const Surface& pane, const Chart& chart, const QPolygonF& points, qsizetype reached)
{
    if (reached < points.size())
        chart.line(pane.figure, points, withAlpha(pane.colours.edge, 0.5), 1.5);
    if (reached == 0)
        return;
    chart.line(pane.figure, points.first(reached), pane.colours.accent, 2);
    chart.dots(pane.figure, QList{points[reached - 1]}, 4, pane.colours.accent, pane.colours.panel);
}

qsizetype pointsUpTo(const QPolygonF& points, int step)
{
    return std::ranges::count_if(points, [&](QPointF point) { return point.x() <= step; });
}

void drawTrainingLoss(const Surface& pane, const QRectF& rect, const TrainingHistory& history, int step, int classes)
{
    // One batch's loss is noisy, so a long run's point is the mean of several.
    const int span = std::max(1, history.plannedSteps / 100);
    QPolygonF points;
    double highest = std::log(std::max(2, classes)); // The loss of a blind guess.
    for (int first = 0; first < history.steps(); first += span) {
        const int end = std::min(first + span, history.steps());
        points << QPointF(end, std::accumulate(history.losses.begin() + first, history.losses.begin() + end, 0.0) /
                                   (end - first));
        highest = std::max(highest, points.back().y());
    }
    const qsizetype reached = pointsUpTo(points, step);
    const QRectF area = drawTrainingCard(pane, rect, "Loss",
                                         reached > 0 ? QString::number(points[reached - 1].y(), 'f', 3) : QString());
    drawTrainingCurve(pane, Chart::draw(pane, area, trainingStepAxis(history), Axis::covering(0, highest)), points,
                      reached);
}

void drawTrainingAccuracy(const Surface& pane, const QRectF& rect, const TrainingHistory& history, int step)
{
    QPolygonF points;
    for (const TrainingPoint& point : history.points)
        if (point.accuracy)
            points << QPointF(point.step, *point.accuracy);
    const qsizetype reached = pointsUpTo(points, step);
    const QString value = reached > 0 ? QString::number(100 * points[reached - 1].y(), 'f', 1) + '%' : QString();
    const QRectF area = drawTrainingCard(pane, rect, "Held-out accuracy", value);
    if (history.heldOutPhotos == 0) {
        pane.figure.lines(area.topLeft(), wrapped("No photos were held out.", pane.muted(), area.width(), 2),
                          pane.muted());
        return;
    }
    drawTrainingCurve(pane, Chart::draw(pane, area, trainingStepAxis(history), Axis::probability()), points, reached);
}

void drawTrainingFilters(const Surface& pane, const QRectF& rect, const std::vector<QImage>& filters)
{
    const QRectF area = drawTrainingCard(pane, rect, "Patch filters", "principal components");
    if (filters.empty())
        return;
    const std::vector<QRectF> places = tiles::arrange(int(filters.size()), 1, area, 4);
    for (std::size_t i = 0; i < filters.size(); ++i)
        pane.figure.add(Picture{places[i], 2, {{filters[i], places[i], Picture::Kind::Blocks}}});
}

void drawTrainingHeads(const PhotoPane& pane, const QRectF& rect, const TrainingPictures& pictures)
{
    const ModelShape& shape = pictures.shape;
    const InputGeometry& geometry = pane.picture.geometry;
    constexpr auto seen = PhotoFrame::Extent::Seen;
    const int layers = shape.layers - pictures.firstLayer;
    QRectF area = drawTrainingCard(
        pane, rect, "Heads", layers == 1 ? QString("layer %1").arg(shape.layers) : QString("a row for each layer"));
    const double aspect = PhotoFrame::aspect(geometry, seen);
    const int count = int(pictures.heads.size());
    const QRectF photo = fitted(aspect, {area.topLeft(), QSizeF(0.2 * area.width(), area.height())}, Qt::AlignTop);
    drawInput(pane, {photo, geometry, seen}, pane.picture.experiments);
    area.setLeft(photo.right() + 10);
    if (layers > 1) // In this shape, the tiles fit best with a layer in each row.
        area = fitted(aspect * shape.heads / layers, area, Qt::AlignTop);
    const std::vector<QRectF> places = tiles::arrange(count, aspect, area, 4);
    for (int i = 0; i < count; ++i)
        drawMap(pane, {places[i], geometry, seen}, pictures.heads[i],
                colourScale(pictures.heads[i], Look::Auto, pane.spec.colourMap), 2);
}

} // namespace

TrainingPictures::TrainingPictures(const Model& model, const Trace& trace, InputPicture input, const Progress& progress)
    : shape(model.shape), input(std::move(input)), positions(model, trace.geometry(), progress)
{
    for (const auto& direction : filterComponents(model, mostTrainingTiles, progress).directions)
        filters.push_back(filterImage(direction, shape.patchSize));
    firstLayer = shape.layers - std::clamp(mostTrainingTiles / shape.heads, 1, shape.layers);
    for (int layer = firstLayer; layer < shape.layers; ++layer)
        for (int head = 0; head < shape.heads; ++head)
            heads.push_back(headMap(trace, {layer, head}, readOutToken(shape)));
}

void drawTraining(const PhotoPane& pane, const QRectF& area, const TrainingHistory& history, int step,
                  const TrainingPictures& pictures)
{
    // Its edges are in shares of the area, which is widened by one gap.
    const auto part = [&](double left, double top, double right, double bottom) {
        const QSizeF whole = area.size() + QSizeF(trainingGap, trainingGap);
        const auto at = [&](double x, double y) {
            return area.topLeft() + QPointF(std::round(x * whole.width()), std::round(y * whole.height()));
        };
        return QRectF(at(left, top), at(right, bottom) - QPointF(trainingGap, trainingGap));
    };
    const bool isWide = area.width() > 1.25 * area.height();
    drawTrainingLoss(pane, isWide ? part(0, 0, 0.26, 0.5) : part(0, 0, 0.45, 0.32), history, step,
                     pictures.shape.classes);
    drawTrainingAccuracy(pane, isWide ? part(0, 0.5, 0.26, 1) : part(0.45, 0, 1, 0.32), history, step);
    drawPositionGrid(pane,
                     drawTrainingCard(pane, isWide ? part(0.26, 0, 0.66, 1) : part(0, 0.32, 0.5, 1),
                                      "Position similarity", "a tile for each patch"),
                     pictures.positions, pane.picture.geometry);
    drawTrainingFilters(pane, isWide ? part(0.66, 0, 1, 0.34) : part(0.5, 0.32, 1, 0.58), pictures.filters);
    drawTrainingHeads(pane, isWide ? part(0.66, 0.34, 1, 1) : part(0.5, 0.58, 1, 1), pictures);
}

} // namespace vitrine
