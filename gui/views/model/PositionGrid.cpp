#include "gui/views/model/PositionGrid.h"

#include "core/analysis/RowStatistics.h"
#include "core/model/Model.h"
#include "gui/views/model/Tiles.h"

#include <cmath>
#include <cstdlib>

namespace vitrine {
namespace {

constexpr int mostPositionTiles = 16; // along a side

/// In pixels of the image. The cells of a small grid are larger, so that the gaps stay thin.
int positionCellSide(Grid grid)
{
    return std::max(1, 24 / std::max(grid.rows, grid.columns));
}

/// The tile at a pixel of the image, and its patch there; or none, in a gap.
std::pair<int, std::optional<Patch>> positionCellAt(const PositionGrid& positions, int x, int y)
{
    const Grid grid = positions.maps[0].grid;
    const int side = positionCellSide(grid);
    const std::div_t down = std::div(y, grid.rows * side + 1);
    const std::div_t across = std::div(x, grid.columns * side + 1);
    const Patch patch{down.rem / side, across.rem / side};
    return {positions.tiles.index({down.quot, across.quot}),
            patch.row < grid.rows && patch.column < grid.columns ? std::optional(patch) : std::nullopt};
}

/// All tiles in one image, with a dark pixel between them.
QImage positionGridImage(const PositionGrid& positions)
{
    const Grid grid = positions.maps[0].grid;
    const ColourScale scale = tiles::cosineScale();
    const auto& colours = colourTable(scale.colours);
    const int side = positionCellSide(grid);
    const QSize pitch(grid.columns * side + 1, grid.rows * side + 1);
    QImage image(positions.tiles.columns * pitch.width() - 1, positions.tiles.rows * pitch.height() - 1,
                 QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x) {
            const auto [tile, patch] = positionCellAt(positions, x, y);
            image.setPixel(
                x, y,
                patch ? 0xFF000000 |
                            colours[qRound(255 * scale.position(positions.maps[tile].values[grid.index(*patch)]))]
                      : mark::keyline.rgb());
        }
    return image;
}

class PositionGridView : public View {
public:
    PositionGridView()
        : View({.name = "all-positions", .label = "All positions", .page = Page::Model, .showsWeights = true})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        const int stride = positionGridOf(input)->stride;
        return {"Position similarity",
                stride == 1 ? "of every patch" : QString("of one row and column in %1").arg(stride),
                "Each tile stands where its patch is, and holds the cosine between that patch's position embedding and "
                "every other's.",
                "It is the same for every photo, and does not prove that any head uses it."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        pane.figure.startGroup(area);
        drawPositionGrid(pane, area, *positionGridOf(pane.input), pane.input.geometry());
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        const Grid grid = input.geometry().grid();
        return std::ceil(width * std::clamp(std::pow(double(grid.rows) / grid.columns, 2), 0.25, 1.5)) + 10 +
               flatBarHeight;
    }

    RawValues values(const ViewInput& input) const override
    {
        const auto positions = positionGridOf(input);
        const Grid grid = input.geometry().grid();
        RawValues raw{{"tile row", "tile column", "row", "column"},
                      {positions->tiles.rows, positions->tiles.columns, grid.rows, grid.columns}};
        for (const PatchMap& map : positions->maps)
            raw.values.insert(raw.values.end(), map.values.begin(), map.values.end());
        return raw;
    }
};

} // namespace

PositionGrid::PositionGrid(const Model& model, const InputGeometry& geometry, const Progress& progress)
{
    const Grid grid = geometry.grid();
    stride = (std::max(grid.rows, grid.columns) - 1) / mostPositionTiles + 1;
    tiles = {(grid.rows - 1) / stride + 1, (grid.columns - 1) / stride + 1};
    const Matrix embeddings = model.embedding.positions(grid);
    for (int tile = 0; tile < tiles.count(); ++tile) {
        progress.throwIfCancelled();
        maps.push_back(cosineMap(geometry, embeddings, geometry.token(patchOf(tile))));
    }
}

std::shared_ptr<const PositionGrid> positionGridOf(const ViewInput& input)
{
    const Grid grid = input.geometry().grid();
    return input.access.require(cacheKey("position grid", input.run->model->key, grid.rows, grid.columns),
                                [run = input.run](CacheAccess& waiting) {
                                    return PositionGrid(*run->model->model, run->geometry, waiting.progress());
                                });
}

void drawPositionGrid(const Surface& pane, const QRectF& area, const PositionGrid& positions,
                      const InputGeometry& geometry)
{
    const QImage image = positionGridImage(positions);
    const QRectF rect = fitted(std::clamp(double(image.width()) / image.height(), 0.25, 4.0),
                               area.adjusted(0, 0, 0, pane.hasColourBar ? -flatBarHeight - 10 : 0), Qt::AlignTop);
    pane.figure.add(Picture{rect, 0, {{image, rect, Picture::Kind::Blocks}}});
    if (pane.hasColourBar) {
        const double width = std::max(rect.width(), std::min(area.width(), 200.0));
        drawFlatBar(pane, {std::round(rect.center().x() - width / 2), rect.bottom() + 10, width, 0},
                    tiles::cosineScale(), "cosine", tiles::cosineText);
    }
    if (!pane.isLive)
        return;
    const auto readOut = [rect, positions, size = image.size(), geometry](QPointF point) {
        const Grid grid = geometry.grid();
        const QSizeF cell(rect.width() / size.width(), rect.height() / size.height());
        const int x = std::clamp(int((point.x() - rect.left()) / cell.width()), 0, size.width() - 1);
        const int y = std::clamp(int((point.y() - rect.top()) / cell.height()), 0, size.height() - 1);
        const auto [tile, patch] = positionCellAt(positions, x, y);
        if (!patch)
            return Hover();
        return Hover{.anchor = {rect.topLeft() + QPointF(x * cell.width(), y * cell.height()), cell},
                     .heading = "Tile of " + tokenName(geometry, geometry.token(positions.patchOf(tile))),
                     .value = tiles::cosineText(positions.maps[tile].values[grid.index(*patch)]),
                     .note = "cosine with " + tokenName(geometry, geometry.token(*patch))};
    };
    pane.figure.group().hotspots.push_back({rect, readOut});
}

const View& positionGridView()
{
    static const PositionGridView view;
    return view;
}

} // namespace vitrine
