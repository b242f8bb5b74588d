#include "gui/views/folder/MeanVotes.h"

#include "gui/views/folder/Gallery.h"
#include "gui/views/parts/ColourBar.h"

namespace vitrine {
namespace {

constexpr double meanHeading = 22;

QRgb colourOn(const ColourScale& scale, float value)
{
    return colourTable(scale.colours)[std::clamp(int(256 * scale.position(value)), 0, 255)];
}

/// Draws the heading and the colour bar of one part, and returns the room between them.
QRectF frameMean(const Pane& pane, const QRectF& area, const QString& heading, const ColourScale& scale,
                 const ValueFormat& format)
{
    pane.figure.text({area.left(), area.top() + 7}, heading, pane.strong(), Align::Left, area.width());
    if (pane.hasColourBar)
        drawFlatBar(pane, {area.left(), area.bottom() - flatBarHeight + 2, area.width(), 0}, scale, {}, format);
    return area.adjusted(0, meanHeading, 0, pane.hasColourBar ? -flatBarHeight - 4 : 0);
}

void drawMeanMap(const Pane& pane, const QRectF& area, const PatchMap& map)
{
    const ColourScale scale = colourScale(map, Look::Auto, ColourMap::Inferno);
    const QRectF room = frameMean(pane, area, map.kind == PatchMap::Kind::Signed ? "Mean vote map" : "Mean relevance",
                                  scale, valueFormat(map));
    QImage image(map.grid.columns, map.grid.rows, QImage::Format_RGB32);
    std::ranges::transform(map.values, reinterpret_cast<QRgb*>(image.bits()),
                           [&](float value) { return colourOn(scale, value); });
    const QRectF rect = fitted(double(map.grid.columns) / map.grid.rows, room);
    pane.figure.add(Picture{rect, 3, {{image, rect, Picture::Kind::Blocks}}});
    pane.figure.box(rect, 3, {}, pane.colours.line);
}

void drawMeanHeads(const Pane& pane, const QRectF& area, const std::vector<float>& votes)
{
    const ModelShape& shape = pane.input.run->shape();
    const ColourScale scale =
        colourScale({.grid = {shape.layers, shape.heads}, .values = votes, .kind = PatchMap::Kind::Signed}, Look::Auto,
                    ColourMap::Diverging);
    const QRectF room = frameMean(pane, area, "Each head's mean vote", scale, signedText).adjusted(28, 13, 0, 0);
    const QSizeF pitch(room.width() / shape.heads, std::clamp(room.height() / shape.layers, 0.1, 28.0));
    for (int i = 0; i < std::ssize(votes); ++i) {
        const HeadId id{i / shape.heads, i % shape.heads};
        const QRectF rect(room.topLeft() + QPointF(id.head * pitch.width(), id.layer * pitch.height()), 0.92 * pitch);
        pane.figure.box(rect, 1.5, colourOn(scale, votes[i]));
        if (id.layer == 0 && id.head % int(std::ceil(15 / pitch.width())) == 0)
            pane.figure.text({rect.center().x(), room.top() - 8}, QString::number(id.head + 1), pane.muted(11),
                             Align::Centre);
        if (id.head == 0 && (shape.layers - 1 - id.layer) % int(std::ceil(13 / pitch.height())) == 0)
            pane.figure.text({area.left(), rect.center().y()}, QString("L%1").arg(id.layer + 1), pane.muted(11));
        addTileHotspot(pane, rect,
                       {.heading = QString("Layer %1, head %2").arg(id.layer + 1).arg(id.head + 1),
                        .value = signedText(votes[i]),
                        .note = "Click to mute it over the folder"},
                       [id](Scene& scene) {
                           scene.figure.view = folderTestView().name();
                           if (std::ranges::count(scene.run.experiments.mutedHeads, id) == 0)
                               scene.run.experiments.mutedHeads.push_back(id);
                       });
    }
}

} // namespace

void drawMeanVotes(const Pane& pane, const QRectF& card, const Evidence& evidence)
{
    QRectF first = drawCard(pane, card, 12);
    if (evidence.photos.isEmpty())
        return;
    QRectF second = first;
    if (!evidence.headVotes.empty()) {
        if (card.width() > card.height()) {
            first.setWidth(std::floor(first.width() / 2) - 8);
            second.setLeft(first.right() + 16);
        } else {
            first.setHeight(std::floor(std::min(first.height() / 2, first.width() + 60)));
            second.setTop(first.bottom() + 8);
        }
        drawMeanHeads(pane, second, evidence.headVotes);
    }
    drawMeanMap(pane, first, evidence.meanMap);
}

} // namespace vitrine
