#include "gui/views/tour/Sequence.h"

#include "gui/draw/Marks.h"
#include "gui/views/Analyses.h"
#include "gui/views/parts/Pointer.h"
#include "gui/views/tour/Pictures.h"

#include <QEasingCurve>

#include <cmath>

namespace vitrine::tour {
namespace {

constexpr double flightTime = 0.3; // of the whole movement

/// Square places in lines, each of which starts with the number of its first patch.
struct Slots {
    static constexpr double numbersWidth = 40;

    QPointF corner;
    double pitch = 0;
    int across = 1;

    /// A line ends well inside one of the photo's rows, or the sequence would look like the photo again.
    Slots(const QRectF& area, Grid grid)
    {
        for (int count = 1; count <= grid.count(); ++count) {
            const int over = count % grid.columns;
            if (grid.columns > 1 && 4 * std::min(over, grid.columns - over) < grid.columns)
                continue;
            const int lines = (grid.count() + count - 1) / count;
            const double fitting = std::min((area.width() - numbersWidth) / count, area.height() / lines);
            if (fitting > pitch) {
                pitch = fitting;
                across = count;
                corner = area.center() - QPointF(pitch * across - numbersWidth, pitch * lines) / 2;
            }
        }
    }

    QRectF at(int index) const
    {
        const double gap = std::min(0.07 * pitch, 3.0);
        const int line = index / across;
        return QRectF(corner + pitch * QPointF(index % across, line), QSizeF(pitch, pitch))
            .adjusted(gap, gap, -gap, -gap);
    }
    int indexAt(QPointF point) const
    {
        const QPointF cell = (point - corner) / pitch;
        return int(cell.y()) * across + std::min(int(cell.x()), across - 1);
    }
};

QRectF partWay(const QRectF& from, const QRectF& to, double share)
{
    return {from.topLeft() + share * (to.topLeft() - from.topLeft()), from.size() + share * (to.size() - from.size())};
}

void drawSequence(const Pane& pane, const QRectF& rect, const std::optional<PhotoFrame>& photo, int token)
{
    Figure& figure = pane.figure;
    const InputGeometry geometry = pane.input.geometry();
    const Grid grid = geometry.grid();
    const Slots places(drawCard(pane, rect, 10), grid);
    for (int first = 0; first < grid.count(); first += places.across * int(std::ceil(16 / places.pitch)))
        figure.text({places.corner.x() - 6, places.at(first).center().y()}, countText(first + 1), pane.muted(),
                    Align::Right);

    const QImage image = analyses::inputImage(pane.input);
    const int followed = token - geometry.prefix.count();
    const QEasingCurve ease(QEasingCurve::InOutCubic);
    QPainterPath vacant;
    QPainterPath left;
    std::vector<Picture> tiles;
    for (int index = 0; index < grid.count(); ++index) {
        const double start = (1 - flightTime) * index / grid.count();
        const double share = std::clamp((pane.input.spec.apart - start) / flightTime, 0.0, 1.0);
        const Patch patch = grid.patch(index);
        if (share < 1)
            vacant.addRect(places.at(index));
        if (share > 0 && pane.input.spec.apart < 1 && photo)
            left.addRect(photo->patchRect(patch));
        if (share == 0)
            continue;
        const QRectF tile =
            photo ? partWay(photo->patchRect(patch), places.at(index), ease.valueForProgress(share)) : places.at(index);
        const int side = geometry.patchSize;
        tiles.push_back(
            {tile, 0, {{image.copy(patch.column * side, patch.row * side, side, side), tile, Picture::Kind::Blocks}}});
    }
    // The photo fills in again as the last patches land, so that it is there to be pointed at.
    const double faded = 0.85 * std::min(1.0, (1 - pane.input.spec.apart) / 0.15);
    if (!left.isEmpty())
        figure.add(Shape{left, withAlpha(pane.colours.panel, faded)});
    if (!vacant.isEmpty())
        figure.add(Shape{vacant, pane.colours.field});
    for (const Picture& tile : tiles)
        figure.add(tile);
    if (followed < int(tiles.size()))
        drawMarker(figure, tiles[followed].rect, mark::query);

    const auto indexAt = [=](QPointF point) { return std::min(places.indexAt(point), grid.count() - 1); };
    const auto hover = [=](QPointF point) {
        const int index = indexAt(point);
        return Hover{.place = placeOf(geometry, grid.patch(index)),
                     .anchor = places.at(index),
                     .heading = capitalised(tokenName(geometry, geometry.token(grid.patch(index)))),
                     .value = "Patch " + countText(index + 1),
                     .marks = [=](Figure& overlay) { drawMarker(overlay, places.at(index), mark::hover); }};
    };
    const auto pin = [=](Scene& scene, QPointF point) {
        scene.figure.query = Query::at(placeOf(geometry, grid.patch(indexAt(point))));
    };
    figure.group().hotspots.push_back(
        {places.at(0) | places.at(places.across - 1) | places.at(grid.count() - 1), hover, pin});
}

} // namespace

std::vector<Column> sequenceColumns(int token)
{
    // The patches fly from wherever the first column has put the photo.
    const auto photo = std::make_shared<std::optional<PhotoFrame>>();
    const auto drawSource = [=](const Pane& pane, const QRectF& rect) {
        const Size size = pane.input.geometry().input;
        const PhotoFrame frame = frameIn(pane, rect, double(size.width) / size.height);
        drawInput(pane, frame, pane.input.run->spec.experiments);
        drawGrid(pane.figure, frame);
        drawMarked(pane, frame, {token}, false);
        *photo = frame;
    };
    return {{drawSource},
            {[=](const Pane& pane, const QRectF& rect) { drawSequence(pane, rect, *photo, token); }, false, 2}};
}

} // namespace vitrine::tour
