#include "gui/views/model/Tiles.h"

#include "gui/draw/Marks.h"
#include "gui/views/Analyses.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine::tiles {
namespace {

constexpr double footerHeight = 84;
constexpr double smallestLayerTile = 40;

struct LayerPlaces {
    QRectF large;
    QRectF photo;
    QRectF legend;
    std::vector<QRectF> small;
};

/// Where the small tiles stand beside the large one, that takes at most `share` of the width.
LayerPlaces placeLayers(const ViewInput& input, const QRectF& area, double share)
{
    const bool wide = area.width() >= 620 && area.width() > 1.25 * area.height();
    const double shape = aspect(input);
    const QRectF column(area.topLeft(), QSizeF(std::round(wide ? share * area.width() : area.width()), area.height()));
    LayerPlaces places;
    places.large =
        fitted(shape, column.adjusted(0, 0, 0, -footerHeight - 12), wide ? Qt::AlignLeft | Qt::AlignTop : Qt::AlignTop);
    const double width = wide ? std::max(places.large.width(), 340.0) : column.width();
    QRectF footer{area.left(), places.large.bottom() + 12, width, footerHeight};
    const QRectF rest =
        wide ? area.adjusted(width + 24, 0, 0, 0) : QRectF(footer.bottomLeft() + QPointF(0, 12), area.bottomRight());
    places.small = arrange(input.run->shape().layers, shape, rest, 6);
    if (std::min(places.small[0].width(), places.small[0].height()) < smallestLayerTile)
        places.small.clear();
    else if (wide)
        footer.setBottom(std::max(footer.bottom(), places.small.back().bottom()));

    // The photo grows into what the small tiles leave beside them, and its legend then goes under it.
    const bool isTall = footer.height() >= 2.7 * footerHeight;
    places.photo =
        fitted(shape, isTall ? footer.adjusted(0, 0, 0, -footerHeight - 10) : footer.adjusted(0, 0, -0.64 * width, 0),
               Qt::AlignLeft | Qt::AlignTop);
    places.legend = {isTall ? places.photo.bottomLeft() + QPointF(0, 10) : places.photo.topRight() + QPointF(14, 0),
                     footer.bottomRight()};
    return places;
}

/// The large tile grows where that costs the small ones next to nothing.
LayerPlaces placeLayers(const ViewInput& input, const QRectF& area)
{
    const LayerPlaces even = placeLayers(input, area, 0.55);
    const LayerPlaces grown = placeLayers(input, area, 0.68);
    const auto smallWidth = [](const LayerPlaces& places) {
        return places.small.empty() ? 0 : places.small[0].width();
    };
    return smallWidth(grown) >= 0.9 * smallWidth(even) ? grown : even;
}

} // namespace

std::vector<QRectF> arrange(int count, double aspect, const QRectF& area, double gap)
{
    int columns = 1;
    double width = 1;
    for (int across = 1; across <= count; ++across) {
        const int down = (count + across - 1) / across;
        const double fits =
            std::min((area.width() + gap) / across - gap, ((area.height() + gap) / down - gap) * aspect);
        if (fits > width) {
            width = fits;
            columns = across;
        }
    }
    const QSizeF size(std::floor(width), std::floor(width / aspect));
    const double left = std::round(area.center().x() - (columns * (size.width() + gap) - gap) / 2);
    std::vector<QRectF> rects(count);
    for (int i = 0; i < count; ++i) {
        const Patch cell = Grid{count, columns}.patch(i);
        rects[i] = {QPointF(left + cell.column * (size.width() + gap), area.top() + cell.row * (size.height() + gap)),
                    size};
    }
    return rects;
}

double aspect(const ViewInput& input)
{
    return PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen);
}

PhotoFrame frame(const ViewInput& input, const QRectF& rect)
{
    return {rect, input.geometry(), PhotoFrame::Extent::Seen};
}

void label(const Pane& pane, const QRectF& rect, const QString& text, bool isChosen)
{
    const TextStyle style{13, isChosen ? pane.colours.onAccent : mark::hover, QFont::Medium};
    const double inset = (rect.height() > 150 ? 8 : 3) / pane.figure.zoom.scale;
    if (textWidth(text, style) + 12 + inset <= rect.width() && rect.height() >= 32)
        pane.figure.chip(rect.topLeft() + QPointF(inset, inset), text, style,
                         isChosen ? pane.colours.accent : withAlpha(mark::keyline, 0.8));
}

std::function<Hover(QPointF)> readOut(const ViewInput& input, const PhotoFrame& frame,
                                      const std::function<void(Hover&, int)>& describe)
{
    return [=, image = analyses::inputImage(input)](QPointF point) {
        const InputGeometry& geometry = frame.geometry;
        const auto patch = frame.patchAt(point);
        if (!patch)
            return Hover();
        const int side = geometry.patchSize;
        Hover hover{.place = placeOf(geometry, *patch),
                    .anchor = frame.patchRect(*patch),
                    .thumbnail = image.copy(patch->column * side, patch->row * side, side, side),
                    .heading = capitalised(tokenName(geometry, geometry.token(*patch)))};
        describe(hover, geometry.grid().index(*patch));
        return hover;
    };
}

ColourScale cosineScale()
{
    return {.low = -1, .high = 1, .colours = ColourMap::Diverging};
}

QString cosineText(double cosine)
{
    return QString::number(std::abs(cosine) < 0.005 ? 0 : cosine, 'f', 2).replace('-', u'−');
}

void drawCells(const Pane& pane, const PhotoFrame& frame, const std::function<QRgb(int patch)>& colourOf)
{
    const Grid grid = frame.geometry.grid();
    QImage image(grid.columns, grid.rows, QImage::Format_RGB32);
    for (int i = 0; i < grid.count(); ++i)
        image.setPixel(grid.patch(i).column, grid.patch(i).row, colourOf(i));
    pane.figure.add(Picture{frame.rect, 4 / pane.figure.zoom.scale, {{image, frame.rect, Picture::Kind::Blocks}}});
    pane.figure.group().frames.push_back(frame);
}

void drawCosines(const Pane& pane, const PhotoFrame& frame, const PatchMap& map)
{
    const ColourScale scale = cosineScale();
    drawCells(pane, frame,
              [&](int patch) { return colourTable(scale.colours)[qRound(255 * scale.position(map.values[patch]))]; });
    pane.figure.box(frame.rect, 4 / pane.figure.zoom.scale, {}, pane.colours.line);
}

QRectF drawLayers(const Pane& pane, const QRectF& area, const DrawLayer& drawLayer)
{
    Figure& figure = pane.figure;
    const ViewInput& input = pane.input;
    const int chosen = input.at.layer;
    const LayerPlaces places = placeLayers(input, area);
    const auto pin = [&](const PhotoFrame& frame) {
        return input.at.patch || input.spec.query != Query() ? pinPatch(frame) : nullptr;
    };

    const PhotoFrame large = frame(input, places.large);
    const auto largeReadOut = drawLayer(large, chosen, true);
    figure.group().hotspots.push_back({large.rect, largeReadOut, pin(large)});

    const PhotoFrame photo = frame(input, places.photo);
    drawInput(pane, photo, input.run->spec.experiments);
    if (input.at.patch)
        drawMarker(figure, photo.patchRect(*input.at.patch), mark::query);
    const auto onLarge = [=](QPointF point) {
        const auto patch = photo.patchAt(point);
        return patch ? largeReadOut(large.patchRect(*patch).center()) : Hover();
    };
    figure.group().hotspots.push_back({photo.rect, onLarge, pin(photo)});

    for (int layer = 0; layer < int(places.small.size()); ++layer) {
        const QRectF& rect = places.small[layer];
        figure.group().hotspots.push_back({rect, drawLayer(frame(input, rect), layer, false),
                                           [layer](Scene& scene, QPointF) { scene.figure.layer = layer + 1; }});
        if (layer == chosen)
            figure.box(rect.adjusted(-3, -3, 3, 3), 6, {}, pane.colours.accent, 2);
        label(pane, rect, QString::number(layer + 1), layer == chosen);
    }
    return places.legend;
}

double layersHeight(const ViewInput& input, double width)
{
    const int rows = (input.run->shape().layers + 3) / 4;
    const double shape = aspect(input);
    return std::ceil(width / shape) + footerHeight + 24 + rows * (std::ceil((width - 18) / 4 / shape) + 6);
}

} // namespace vitrine::tiles
