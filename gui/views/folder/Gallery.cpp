#include "gui/views/folder/Gallery.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double galleryGap = 8;
constexpr double tileWords = 36;
constexpr double scrollRoom = 12;

/// The first entry of the last screen.
int lastStart(int count, int total, int step)
{
    return std::max(0, (total - count + step - 1) / step * step);
}

} // namespace

GalleryPlan::GalleryPlan(const QRectF& area, int total, int firstWanted, double side)
    : area(area), total(total), rows(std::max(1, qRound(area.height() / (side + tileWords + galleryGap))))
{
    const double height = std::floor((area.height() + galleryGap) / rows);
    const double room = area.width() - scrollRoom + galleryGap;
    columns = std::max(1, qRound(room / std::clamp(height - tileWords, 100.0, 1.3 * side)));
    pitch = {std::floor(room / columns), std::min(height, std::floor(room / columns) + tileWords)};
    first = std::min(firstWanted - 1, lastStart(columns * rows, total, columns));
    count = std::min(columns * rows, total - first);
}

QRectF GalleryPlan::tile(int shown) const
{
    const int row = shown / columns;
    return {area.topLeft() + QPointF(shown % columns * pitch.width(), row * pitch.height()),
            (pitch - QSizeF(galleryGap, galleryGap + tileWords)).expandedTo({1, 1})};
}

QString GalleryPlan::rangeText() const
{
    return count == total
               ? countText(total, "photo", "photos")
               : QString("Photos %1 to %2 of %3").arg(countText(first + 1), countText(first + count), countText(total));
}

void drawTile(const Surface& surface, const QRectF& rect, const PhotoTile& tile)
{
    const bool isHidden = tile.hasBurnedInText && !surface.isLive;
    surface.figure.box(rect, 5, withAlpha(surface.colours.line, 0.45));
    if (isHidden)
        surface.figure.text(rect.center(), "Private", surface.muted(12), Align::Centre, rect.width());
    if (tile.image.isNull() || isHidden)
        return;
    const QRectF place = fitted(double(tile.image.width()) / tile.image.height(), rect);
    surface.figure.add(Picture{place, 5, {{tile.image, place, Picture::Kind::Smooth}}});
}

void addTileHotspot(const Surface& surface, const QRectF& rect, Hover hover, const std::function<void(Scene&)>& click)
{
    if (!surface.isLive)
        return;
    hover.anchor = rect;
    hover.marks = [rect, colour = surface.colours.accent](Figure& overlay) {
        overlay.box(rect.adjusted(-2, -2, 2, 2), 5, {}, colour, 2);
    };
    for (QString* text : {&hover.heading, &hover.value, &hover.note})
        *text = elided(printable(*text), {text == &hover.value ? 20 : 13}, 360);
    surface.figure.group().hotspots.push_back(
        {rect, [hover](QPointF) { return Hover(hover); }, [click](Scene& scene, QPointF) { click(scene); }});
    surface.figure.group().hotspots.back().isOneTarget = true;
}

void drawGallery(const Surface& surface, const GalleryPlan& plan, const std::vector<GalleryItem>& items,
                 const std::vector<PhotoTile>& tiles)
{
    Figure& figure = surface.figure;
    for (int i = 0; i < plan.count; ++i) {
        const GalleryItem& item = items[i];
        const QRectF rect = plan.tile(i);
        drawTile(surface, rect, tiles[i]);
        if (item.isMarked)
            figure.box(rect, 5, {}, surface.colours.error, 2);
        const TextStyle style{12, item.isMarked ? surface.colours.error : surface.colours.muted,
                              item.isMarked ? QFont::Medium : QFont::Normal};
        const double y = rect.bottom() + (item.label.isEmpty() ? 11 : 27);
        figure.text({rect.left(), rect.bottom() + 11}, isolated(item.label), surface.plain(12, QFont::Medium),
                    Align::Left, rect.width());
        figure.text({rect.left(), y}, item.answer, style, Align::Left, rect.width());
        if (!item.score.isEmpty() && rect.height() > 30 && textWidth(item.score, {11}) + 14 < rect.width())
            figure.chip(rect.bottomRight() - QPointF(4, 4), item.score, {11, mark::hover, QFont::Medium},
                        withAlpha(mark::keyline, 0.75), Qt::BottomRightCorner);
        const QString said = (item.answer + "  " + item.score).trimmed();
        addTileHotspot(surface, rect,
                       {.heading = item.name,
                        .value = item.label.isEmpty() ? said : item.label,
                        .note = item.label.isEmpty() ? QString() : said},
                       item.open);
    }
    addScrolling(surface, plan.area, plan.first, plan.columns * plan.rows, plan.total, plan.columns);
}

void addScrolling(const Surface& surface, const QRectF& area, int first, int count, int total, int step)
{
    const int last = lastStart(count, total, step);
    if (!surface.isLive || last == 0)
        return;
    surface.figure.scroll = [=](Scene& scene, int rows) {
        scene.figure.firstShown = 1 + std::clamp(std::min(scene.figure.firstShown - 1, last) + rows * step, 0, last);
    };
    const QRectF track(area.right() - 5, area.top(), 5, area.height());
    const double length = std::max(24.0, track.height() * count / (last + count));
    surface.figure.box(track, 2.5, withAlpha(surface.colours.line, 0.6));
    surface.figure.box({track.x(), track.y() + (track.height() - length) * first / last, 5, length}, 2.5,
                       surface.colours.edge);
    const auto jump = [=](Scene& scene, QPointF point) {
        const double share = std::clamp((point.y() - track.top() - length / 2) / (track.height() - length), 0.0, 1.0);
        scene.figure.firstShown = 1 + step * qRound(share * last / step);
    };
    surface.figure.group().hotspots.push_back(
        {.rect = track.adjusted(-5, 0, 5, 0), .click = jump, .followsDrag = true});
}

} // namespace vitrine
