#include "gui/draw/Card.h"
#include "gui/draw/Marks.h"
#include "gui/engine/folder/UnitSearch.h"
#include "gui/views/Analyses.h"
#include "gui/views/folder/FolderTiles.h"
#include "gui/views/folder/FolderView.h"
#include "gui/views/parts/ColourBar.h"
#include "gui/views/parts/Pointer.h"

#include <span>

namespace vitrine {
namespace {

constexpr int mostListedUnits = 30;

std::shared_ptr<const Matrix> unitValuesOf(const ViewInput& input)
{
    return input.access.require(cacheKey("unit values", input.run->key, input.at.layer),
                                [run = input.run, layer = input.at.layer](CacheAccess& waiting) {
                                    return unitValues(*run->model->model, *run->trace, layer, waiting.progress());
                                });
}

/// The selected layer's units on the open photo.
struct FiringUnits {
    std::shared_ptr<const Matrix> activated; ///< [T, F]
    Vector values;                           ///< [F], at the selected token
    std::vector<int> units;                  ///< The chosen one and the muted ones, and then those that fire most.

    explicit FiringUnits(const ViewInput& input) : activated(unitValuesOf(input))
    {
        const int token = input.at.token;
        values = token == meanOfPatches
                     ? Vector(activated->bottomRows(input.queryGeometry().grid().count()).colwise().mean())
                     : Vector(activated->row(token));
        std::vector<int> wanted;
        if (input.spec.unit > 0)
            wanted.push_back(input.spec.unit - 1);
        for (const UnitId muted : input.run->spec.experiments.mutedUnits)
            if (muted.layer == input.at.layer)
                wanted.push_back(muted.unit);
        std::ranges::copy(ranking({values.begin(), values.end()}), std::back_inserter(wanted));
        for (const int unit : wanted)
            if (units.size() < mostListedUnits && std::ranges::count(units, unit) == 0)
                units.push_back(unit);
    }

    PatchMap mapOf(int unit, Grid grid) const
    {
        const auto column = activated->col(unit).tail(grid.count());
        return {.grid = grid, .values = {column.begin(), column.end()}, .kind = PatchMap::Kind::Score};
    }
};

FolderRun plainFolderRunOf(const ViewInput& input)
{
    return planFolderRun(input.access, input.spec, input.run->spec.withoutExperiments());
}

std::shared_ptr<const UnitSearch> unitSearchOf(CacheAccess& access, const FolderRun& run)
{
    return passOf<UnitSearch>(access, cacheKey("units", run.key), run);
}

QString unitValueText(float value)
{
    return QString::number(value, 'f', 2).replace('-', u'−');
}

void drawPickedPatch(const Pane& pane, const QRectF& area)
{
    const ViewInput& input = pane.input;
    const PhotoFrame frame{fitted(PhotoFrame::aspect(input.queryGeometry(), PhotoFrame::Extent::Seen),
                                  area.adjusted(0, 0, 0, -44), Qt::AlignTop),
                           input.queryGeometry(), PhotoFrame::Extent::Seen};
    drawInput(pane, frame, input.run->spec.experiments);
    if (input.at.patch)
        drawMarker(pane.figure, frame.patchRect(*input.at.patch), mark::query);
    pane.figure.group().hotspots.push_back(
        {frame.rect,
         [frame](QPointF point) {
             const auto patch = frame.patchAt(point);
             return Hover{.place = patch ? std::optional(placeOf(frame.geometry, *patch)) : std::nullopt};
         },
         pinPatch(frame.withPatchSize(input.run->shape().patchSize))});

    QStringList lines{pane.isLive ? "Click a patch" : ""};
    if (const auto plain = input.run->spec.isExperiment() && !input.at.classes.empty()
                               ? tryGetRun(input.access, input.run->spec.withoutExperiments())
                               : nullptr) {
        const int top = plain->classOrder()[0];
        lines = {input.label(top),
                 input.scoreText(plain->scores[top]) + " → " + input.scoreText(input.run->scores[top]) + " now"};
    }
    for (int i = 0; i < lines.size(); ++i)
        pane.figure.text({frame.rect.center().x(), frame.rect.bottom() + 14 + 18 * i}, lines[i], pane.muted(12),
                         Align::Centre, area.width());
}

void drawUnitRow(const Pane& pane, const QRectF& area, const FolderRun& run, const FiringUnits& firing, UnitId id,
                 const std::vector<TopPatches::Entry>& top)
{
    const ViewInput& input = pane.input;
    const bool isMuted = std::ranges::count(input.run->spec.experiments.mutedUnits, id) > 0;
    QRectF line(area.topLeft(), QSizeF(area.width(), 20));
    line.setLeft(line.left() + 10 +
                 pane.figure.text({line.left(), line.center().y()}, "Unit " + countText(id.unit + 1), pane.strong()));
    if (pane.isLive) {
        const auto toggle = [id](Scene& scene) {
            if (std::erase(scene.run.experiments.mutedUnits, id) == 0)
                scene.run.experiments.mutedUnits.push_back(id);
        };
        line.setRight(drawButton(pane, line, Align::Right, isMuted ? "Unmute" : "Mute", toggle, isMuted).left() - 8);
    }
    const QString here = isMuted ? "muted" : unitValueText(firing.values[id.unit]) + " here";
    pane.figure.text({line.left(), line.center().y()},
                     here + (top.empty() ? "" : ", up to " + unitValueText(top[0].value) + " in the folder"),
                     pane.muted(), Align::Left, line.width());

    const double side = std::floor(std::max(8.0, area.height() - 32));
    const PatchMap map = firing.mapOf(id.unit, input.queryGeometry().grid());
    const PhotoFrame frame{fitted(PhotoFrame::aspect(input.queryGeometry(), PhotoFrame::Extent::Seen),
                                  {area.left(), area.top() + 23, side, side}),
                           input.queryGeometry(), PhotoFrame::Extent::Seen};
    drawMap(pane, frame, map, colourScale(map, Look::Auto, input.spec.colourMap), 5);
    if (pane.isLive)
        pane.figure.group().hotspots.push_back({frame.rect, patchReadOut(input, frame, map, {}),
                                                pinPatch(frame.withPatchSize(input.run->shape().patchSize))});

    const int count = std::clamp(int((area.width() - side - 10) / (side + 4)), 0, int(top.size()));
    const FolderTiles maker(pane, run, side);
    std::vector<TileOrder> orders;
    for (const TopPatches::Entry& entry : std::span(top).first(count))
        orders.push_back(maker.around(run.folder->photos[entry.photo], {entry.patch}, input.queryGeometry().patchSize));
    const std::vector<PhotoTile> tiles = tilesFor(input.access, orders);
    for (int i = 0; i < count; ++i) {
        const QRectF rect(area.left() + side + 14 + i * (side + 4), area.top() + 23, side, side);
        const QString photo = run.folder->photos[top[i].photo];
        drawTile(pane, rect, tiles[i]);
        addTileHotspot(
            pane, rect,
            {.heading = photoTitle(photo), .value = unitValueText(top[i].value), .note = "Click for this photo"},
            [=](Scene& scene) {
                scene.run.photo.name = photo;
                scene.figure.unit = id.unit + 1;
                scene.figure.firstShown = 1;
                scene.figure.query = {};
            });
    }
}

class NeuronsView : public FolderView {
public:
    NeuronsView()
        : FolderView({.name = "neurons",
                      .label = "Neurons",
                      .settings = {setting::layer, setting::query, setting::unit, setting::firstShown,
                                   setting::colourMap, setting::opacity},
                      .mainControls = {setting::opacity},
                      .axis = layerAxis(),
                      .opensMidway = true})
    {
    }

    /// Units late in the model answer to things, and those of the last layers to classes. A chosen unit starts at its
    /// peak.
    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        const ModelShape& shape = run->shape();
        Selection at{.layer = shape.hasStages() ? defaultLayer(shape) : std::max(0, shape.layers * 2 / 3 - 1)};
        if (spec.query.kind != Query::Kind::Auto)
            return at;
        const ViewInput input{access, run, spec, applyChoices(at, spec, *run, OutOfRange::Clamp)};
        const Grid grid = input.queryGeometry().grid();
        if (spec.unit > 0 && spec.unit <= shape.stageOf(input.at.layer).mlpSize) {
            at.token = input.queryGeometry().token(
                grid.patch(ranking(FiringUnits(input).mapOf(spec.unit - 1, grid).values)[0]));
        } else if (shape.hasStages()) {
            at.place = nearTheMiddle;
        } else {
            at.token = run->geometry.token(
                centralPeak(rolloutOf(access, run, readOutToken(shape), {.lastLayer = shape.layers - 1})));
        }
        return at;
    }

    QString whyUnavailable(const ViewInput& input) const override
    {
        const int units = input.run->shape().stageOf(input.at.layer).mlpSize;
        return input.spec.unit > units ? "This layer has " + countText(units) + " units." : QString();
    }

    Caption caption(const ViewInput& input) const override
    {
        return {"Neurons",
                {QString("layer %1").arg(input.at.layer + 1), "at " + tokenName(input.queryGeometry(), input.at.token),
                 folderPhrases(*folderOf(input.access, input.spec))},
                QString("Each row is %1 that fires here: its map on this photo, from zero to its own peak, and "
                        "its top patches in the folder.")
                    .arg(input.run->shape().hasAttention() ? "a unit of the MLP" : "a channel of the block's output"),
                "A unit often answers to several things, and its top patches show only the strongest."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ViewInput& input = pane.input;
        const FiringUnits firing(input);
        const FolderRun run = plainFolderRunOf(input);
        const auto search = unitSearchOf(input.access, run);
        const auto [rows, photo] =
            partArea(drawProgress(pane, area, search->status()), std::min(0.26 * area.width(), 380.0), 200);
        drawPickedPatch(pane, photo);

        const int total = int(firing.units.size());
        const int fit = std::clamp(int(rows.height() / std::clamp(rows.width() / 7 + 12, 96.0, 140.0)), 1, total);
        const int first = std::min(input.spec.firstShown - 1, total - fit);
        const double pitch = std::floor((rows.height() + 8) / fit);
        for (int row = 0; row < fit; ++row) {
            const UnitId id{input.at.layer, firing.units[first + row]};
            drawUnitRow(pane, {rows.left(), rows.top() + row * pitch, rows.width() - 14, pitch}, run, firing, id,
                        search->topPatchesOf(id));
        }
        addScrolling(pane, rows, first, fit, total, 1);
    }

    RawValues values(const ViewInput& input) const override
    {
        const FiringUnits firing(input);
        const FolderRun run = plainFolderRunOf(input);
        const auto search = unitSearchOf(input.access, run);
        RawValues table = emptyTable({"image", "unit", "value_here", "value", "patch"}, 4);
        for (const int unit : firing.units)
            for (const TopPatches::Entry& entry : search->topPatchesOf({input.at.layer, unit}))
                addRow(table, {run.folder->photos[entry.photo]},
                       {float(unit + 1), firing.values[unit], entry.value, float(entry.patch)});
        return table;
    }
};

} // namespace

const View& neuronsView()
{
    static const NeuronsView view;
    return view;
}

} // namespace vitrine
