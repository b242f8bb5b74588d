#include "core/analysis/ModelStatistics.h"
#include "gui/draw/Chart.h"
#include "gui/draw/Marks.h"
#include "gui/views/MapView.h"
#include "gui/views/model/Tiles.h"
#include "gui/views/parts/ColourBar.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

PatchMap positionMapOf(const ViewInput& input)
{
    const Grid grid = input.geometry().grid();
    return *input.access.compute(
        cacheKey("position similarity", input.run->model->key, grid.rows, grid.columns, input.at.token),
        [&](CacheAccess&) { return positionSimilarity(*input.run->model->model, input.geometry(), input.at.token); });
}

void drawPositionMap(const Pane& pane, const QRectF& area, const PatchMap& map)
{
    const ViewInput& input = pane.input;
    const Grid grid = map.grid;
    const QRectF space = area.adjusted(28, 22, 0, pane.hasColourBar ? -flatBarHeight - 10 : 0);
    const PhotoFrame frame =
        tiles::frame(input, fitted(std::clamp(double(grid.columns) / grid.rows, 0.25, 4.0), space, Qt::AlignTop));
    tiles::drawCosines(pane, frame, map);
    drawGridNumbers(pane, frame.rect, frame.rect.topLeft(), grid);
    if (input.at.patch)
        drawMarker(pane.figure, frame.patchRect(*input.at.patch), mark::query);
    if (pane.hasColourBar) {
        const double width = std::max(frame.rect.width(), std::min(space.width(), 200.0));
        drawFlatBar(pane, {std::round(frame.rect.center().x() - width / 2), frame.rect.bottom() + 10, width, 0},
                    tiles::cosineScale(), "cosine", tiles::cosineText);
    }
    const QString note = "cosine with " + tokenName(input.geometry(), input.at.token);
    const auto describe = [=](Hover& hover, int patch) {
        hover.value = tiles::cosineText(map.values[patch]);
        hover.note = note;
    };
    pane.figure.group().hotspots.push_back({frame.rect, tiles::readOut(input, frame, describe), pinPatch(frame)});
}

/// The map's values along the query's row, and down its column.
void drawPositionProfiles(const Pane& pane, const QRectF& area, const PatchMap& map, Patch query)
{
    QPolygonF along;
    QPolygonF down;
    for (int column = 0; column < map.grid.columns; ++column)
        along << QPointF(column + 1, map.values[map.grid.index({query.row, column})]);
    for (int row = 0; row < map.grid.rows; ++row)
        down << QPointF(row + 1, map.values[map.grid.index({row, query.column})]);
    const Chart chart =
        Chart::draw(pane, drawCard(pane, area, 12),
                    Axis::counting(1, std::max(map.grid.rows, map.grid.columns), "Column (solid) or row (dashed)"),
                    {.from = -1,
                     .to = 1,
                     .title = QString("Along row %1, and down column %2").arg(query.row + 1).arg(query.column + 1),
                     .ticks = {-1, 0, 1}});
    chart.line(pane.figure, down, pane.colours.text, 1.5, true);
    chart.line(pane.figure, along, pane.colours.accent, 2.5);
}

class PositionSimilarityView : public View {
public:
    PositionSimilarityView()
        : View({.name = "positions",
                .label = "Positions",
                .page = Page::Model,
                .settings = {setting::query},
                .mainControls = {setting::query},
                .showsWeights = true})
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        Selection at = View::defaults(access, run, spec);
        const Grid grid = run->geometry.grid();
        at.token = run->geometry.token({(grid.rows - 1) / 2, (grid.columns - 1) / 2});
        return at;
    }

    Caption caption(const ViewInput& input) const override
    {
        const QString query = tokenName(input.geometry(), input.at.token);
        if (input.run->shape().isRotary) {
            return {"Rotary positions", "compared with " + query,
                    "This model adds no position embedding: it turns each patch's query and key by angles that depend "
                    "on its place. Each cell is the cosine between one vector turned there and turned at the chosen "
                    "place.",
                    input.run->spec.experiments.noPositions
                        ? "These are the model's angles: this experiment turns nothing."
                        : "The angles are fixed, not learned. Heads use the fast and slow ones "
                          "differently."};
        }
        const bool hasNone = std::ranges::all_of(positionMapOf(input).values, [](float cosine) { return cosine == 0; });
        return {"Position similarity", "to " + query,
                hasNone ? "This model adds no position embedding to " + query + ", so there is nothing to compare."
                        : "Each cell is the cosine between its position embedding and the chosen one: red places "
                          "look alike to the model, and blue ones opposite.",
                input.run->spec.experiments.noPositions
                    ? "These are the model's weights: this experiment adds none of them."
                    : "It is the same for every photo, and does not prove that any head uses it."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ViewInput& input = pane.input;
        const PatchMap map = positionMapOf(input);
        const bool wide = area.width() >= 620 && area.width() > area.height();
        QRectF side = area;
        QRectF main = area;
        if (wide) {
            side.setWidth(
                std::round(std::clamp(area.width() - area.height(), 0.33 * area.width(), 0.42 * area.width())));
            side.setTop(area.top() + 22);
            main.setLeft(side.right() + 24);
        } else {
            side.setHeight(std::round(0.25 * area.height()));
            main.setTop(side.bottom() + 8);
        }
        const bool hasProfiles = wide && side.height() >= 330;

        pane.figure.startGroup(area);
        const PhotoFrame photo =
            tiles::frame(input, fitted(tiles::aspect(input), side.adjusted(wide ? 0 : 28, 0, 0, hasProfiles ? -170 : 0),
                                       Qt::AlignTop));
        drawInput(pane, photo, {});
        drawGrid(pane.figure, photo);
        if (pane.isLive)
            tiles::label(pane, photo.rect, "Point at a patch; click to pin it");
        if (input.at.patch)
            drawMarker(pane.figure, photo.patchRect(*input.at.patch), mark::query);
        const auto preview = [photo](QPointF point) {
            const auto patch = photo.patchAt(point);
            return patch ? Hover{.place = placeOf(photo.geometry, *patch), .previews = true} : Hover();
        };
        pane.figure.group().hotspots.push_back({photo.rect, preview, pinPatch(photo)});
        if (hasProfiles && input.at.patch)
            drawPositionProfiles(pane, {QPointF(side.left(), photo.rect.bottom() + 14), side.bottomRight()}, map,
                                 *input.at.patch);
        drawPositionMap(pane, main, map);
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        const Grid grid = input.geometry().grid();
        return std::ceil(((width - 28) * std::clamp(double(grid.rows) / grid.columns, 0.25, 1.5) + 72) / 0.75);
    }

    RawValues values(const ViewInput& input) const override
    {
        const PatchMap map = positionMapOf(input);
        return {{"row", "column"}, {map.grid.rows, map.grid.columns}, map.values};
    }
};

} // namespace

const View& positionSimilarityView()
{
    static const PositionSimilarityView view;
    return view;
}

} // namespace vitrine
