#include "gui/draw/KeyPointer.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double chartStride = 16;
constexpr double leastPatchToVisit = 7;

/// Returns the points that the keys can reach in a hotspot, before any zoom.
std::vector<QPointF> targetsIn(const Group& group, const Hotspot& hotspot)
{
    const QRectF& rect = hotspot.rect;
    const auto frame = std::ranges::find_if(group.frames, [&](const PhotoFrame& each) {
        return each.rect.contains(rect.center()) && rect.contains(each.rect.center());
    });
    std::vector<QPointF> targets;
    if (frame != group.frames.end()) {
        const Grid grid = frame->geometry.grid();
        if (frame->patchRect({}).width() >= leastPatchToVisit || hotspot.paints)
            for (int index = 0; index < grid.count(); ++index)
                targets.push_back(frame->patchRect(grid.patch(index)).center());
    } else if (!hotspot.isOneTarget && std::min(rect.width(), rect.height()) > 4 * chartStride) {
        for (int row = 0; (row + 0.5) * chartStride < rect.height(); ++row)
            for (int column = 0; (column + 0.5) * chartStride < rect.width(); ++column)
                targets.push_back(rect.topLeft() + chartStride * QPointF(column + 0.5, row + 0.5));
    }
    return targets.empty() ? std::vector{rect.center()} : targets;
}

} // namespace

std::optional<QPoint> directionOfKey(int key)
{
    const QPoint direction(int(key == Qt::Key_Right) - int(key == Qt::Key_Left),
                           int(key == Qt::Key_Down) - int(key == Qt::Key_Up));
    return direction.isNull() ? std::nullopt : std::optional(direction);
}

std::optional<QPointF> nextTarget(const Figure& figure, std::optional<QPointF> from, QPoint direction)
{
    std::optional<QPointF> best = from;
    double least = INFINITY;
    for (const Group& group : figure.groups) {
        const QTransform zoom = figure.transform(group);
        for (const Hotspot& hotspot : group.hotspots) {
            if (!from) {
                from = zoom.map(hotspot.rect.center());
                direction = {};
            }
            for (const QPointF local : targetsIn(group, hotspot)) {
                const QPointF target = zoom.map(local);
                const QPointF way = target - *from;
                const double along = QPointF::dotProduct(way, direction);
                const double cost = along + 4 * (way - along * QPointF(direction)).manhattanLength();
                if ((along > 1 || direction.isNull()) && cost < least &&
                    (group.zoomArea.isNull() || group.zoomArea.contains(target))) {
                    least = cost;
                    best = target;
                }
            }
        }
    }
    return best;
}

} // namespace vitrine
