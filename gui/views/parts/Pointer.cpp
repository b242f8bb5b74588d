#include "gui/views/parts/Pointer.h"

#include "gui/draw/Marks.h"
#include "gui/views/Analyses.h"

#include <cmath>

namespace vitrine {
namespace {

void drawReadOut(Figure& figure, const Hover& hover, const QRectF& anchor, const Theme& colours)
{
    const TextStyle small{13, colours.muted};
    const TextStyle large{20, colours.text, QFont::DemiBold};
    const double indent = hover.thumbnail.isNull() ? 12 : 80;
    const double widest =
        std::max({textWidth(hover.heading, small), textWidth(hover.value, large), textWidth(hover.note, small)});
    QRectF card(0, 0, std::ceil(indent + widest + 12), hover.note.isEmpty() && hover.thumbnail.isNull() ? 62 : 80);

    // Diagonally below and to the left, or on the other side where the figure ends.
    constexpr double gap = 6;
    const bool left = anchor.left() - gap - card.width() >= gap;
    const bool below = anchor.bottom() + gap + card.height() <= figure.size.height() - gap;
    const double x = left ? anchor.left() - gap - card.width() : anchor.right() + gap;
    const double y = below ? anchor.bottom() + gap : anchor.top() - gap - card.height();
    card.moveTo(std::round(std::max(gap, std::min(x, figure.size.width() - gap - card.width()))),
                std::round(std::max(gap, y)));

    figure.box(card, 6, colours.panel, colours.edge);
    if (!hover.thumbnail.isNull()) {
        const QRectF rect(card.x() + 12, card.y() + 12, 56, 56);
        figure.add(Picture{rect, 4, {{hover.thumbnail, rect, Picture::Kind::Blocks}}});
    }
    figure.text(card.topLeft() + QPointF(indent, 19), hover.heading, small);
    figure.text(card.topLeft() + QPointF(indent, 40), hover.value, large);
    figure.text(card.topLeft() + QPointF(indent, 61), hover.note, small);
}

} // namespace

QString capitalised(QString text)
{
    return text.replace(0, 1, text.left(1).toUpper());
}

std::function<Hover(QPointF)> patchReadOut(const ViewInput& input, const PhotoFrame& photo, const PatchMap& map,
                                           const PatchSet& highNorm)
{
    const PhotoFrame frame = photo.withPatchSize(map.patchSize);
    return [=, image = analyses::inputImage(input)](QPointF point) {
        const InputGeometry& geometry = frame.geometry;
        const auto patch = frame.patchAt(point);
        if (!patch)
            return Hover{
                .anchor = {point, QSizeF(8, 8)}, .heading = "Outside the crop", .value = "Never seen by the model"};
        const int index = map.grid.index(*patch);
        const int side = geometry.patchSize;
        Hover hover{
            .place = placeOf(geometry, *patch),
            .anchor = frame.patchRect(*patch),
            .thumbnail = side == 1 ? QImage() : image.copy(patch->column * side, patch->row * side, side, side),
            .heading = capitalised((side == 1 ? "the pixel in " : "") + tokenName(geometry, geometry.token(*patch))),
            .value = shareText(map.values[index]),
            .note = QString("%1 × an even share").arg(map.values[index] * double(geometry.tokenCount()), 0, 'f', 1)};
        if (map.kind != PatchMap::Kind::Share) {
            hover.value = (map.kind == PatchMap::Kind::Signed ? signedText : scoreText)(map.values[index]);
            hover.note =
                QString("number %1 of %2")
                    .arg(1 + std::ranges::count_if(map.values, [&](float value) { return value > map.values[index]; }))
                    .arg(map.grid.count());
        }
        if (!highNorm.empty() && highNorm[index])
            hover.note = "A high-norm token, or attention sink";
        return hover;
    };
}

std::function<void(Scene&, QPointF)> pinPatch(const PhotoFrame& frame)
{
    return [frame](Scene& scene, QPointF point) {
        if (const auto patch = frame.patchAt(point))
            scene.figure.query = Query::at(placeOf(frame.geometry, *patch));
    };
}

Hotspot brushOn(const PhotoFrame& photo, const Experiments& experiments)
{
    Hotspot brush{photo.rect, [photo](QPointF point) {
                      const auto patch = photo.patchAt(point);
                      return Hover{.marks = [=](Figure& overlay) {
                          if (patch)
                              drawMarker(overlay, photo.patchRect(*patch), mark::hover);
                      }};
                  }};
    const Grid grid = photo.geometry.grid();
    brush.paints = [=, sources = shuffledPatches(grid, experiments)](QPointF point) {
        const auto patch = photo.patchAt(point);
        return patch ? std::optional(grid.patch(sources[grid.index(*patch)])) : std::nullopt;
    };
    return brush;
}

QRectF drawButton(const Surface& surface, const QRectF& row, Align side, const QString& label,
                  const std::function<void(Scene&)>& press, bool isOn)
{
    const TextStyle style{13, isOn ? surface.colours.onAccent : surface.colours.accent, QFont::Medium};
    const double width = std::min(row.width(), std::ceil(textWidth(printable(label), style)) + 20);
    const QRectF rect(side == Align::Right ? row.right() - width : row.left(), row.top(), width, row.height());
    surface.figure.box(rect, 6, isOn ? surface.colours.accent : surface.colours.tint);
    surface.figure.text(rect.center(), label, style, Align::Centre, width - 12);
    surface.figure.group().hotspots.push_back({rect, nullptr, [=](Scene& scene, QPointF) { press(scene); }});
    return rect;
}

Hit hitTest(const Figure& figure, QPointF point)
{
    for (const Group& group : figure.groups) {
        if (!group.zoomArea.isNull() && !group.zoomArea.contains(point))
            continue;
        const QPointF local = figure.transform(group).inverted().map(point);
        for (const Hotspot& hotspot : group.hotspots)
            if (hotspot.rect.contains(local))
                return {&group, &hotspot, local};
    }
    return {};
}

Figure hoverOverlay(const Figure& figure, const Hit& hit, const Hover& hover, const Theme& colours)
{
    Figure overlay{figure.size, figure.pixels, {}, figure.zoom};
    for (const Group& group : figure.groups) {
        overlay.startGroup(group.zoomArea);
        if (&group == hit.group && hover.marks)
            hover.marks(overlay);
        if (hover.place && !hover.previews)
            for (const PhotoFrame& frame : group.frames)
                drawMarker(overlay, frame.patchRect(patchNear(frame.geometry, *hover.place)), mark::hover);
    }
    overlay.startGroup();
    if (!hover.value.isEmpty())
        drawReadOut(overlay, hover, figure.transform(*hit.group).mapRect(hover.anchor), colours);
    return overlay;
}

} // namespace vitrine
