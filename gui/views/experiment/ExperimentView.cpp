#include "core/analysis/Lens.h"
#include "gui/figures/drawing/AlteredPhoto.h"
#include "gui/figures/drawing/Chart.h"
#include "gui/figures/drawing/Marks.h"
#include "gui/figures/drawing/Pointer.h"
#include "gui/views/Analyses.h"
#include "gui/views/MapView.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double sideHeading = 26;

Method followedMethod(const ViewInput& input)
{
    return input.spec.methods.empty() || input.run->shape().classes == 0 ? Method::Rollout : input.spec.methods[0];
}

PatchMap followedMap(const ViewInput& input)
{
    if (input.spec.methods.empty() && suitsLastLayer(input.run->shape()))
        return analyses::attention(input, input.at.layer, std::nullopt);
    return analyses::explanation(input, followedMethod(input), input.at.classes.empty() ? 0 : input.at.classes[0]);
}

QString followedName(const ViewInput& input)
{
    return input.spec.methods.empty() && suitsLastLayer(input.run->shape()) ? "last layer"
                                                                            : methodName(followedMethod(input));
}

QString whatToNotice(const RunSpec& spec)
{
    const Experiments& experiments = spec.experiments;
    if (experiments.noPositions)
        return experiments.shuffleSeed
                   ? "Try other seeds: nothing moves, since attention alone does not know where a patch is."
                   : "Without positions the photo is a bag of patches. Now shuffle it, and see that nothing more "
                     "changes.";
    if (experiments.shuffleSeed)
        return "A shuffle changes only where the patches are. Compare single patches with blocks.";
    if (!experiments.skippedLayers.empty())
        return "The residual path carries on past a skipped layer. Compare the first layer with a middle one.";
    if (!experiments.mutedHeads.empty())
        return "Notice how little one head matters: others do much the same job. The sweep tries each.";
    if (!experiments.masked.empty())
        return "Notice how much can go before the answer changes, and which patches matter most.";
    if (!spec.joinedPhoto.isEmpty())
        return "Probabilities sum to 1, so two objects must share them. See which wins, and where the map goes.";
    return "Paint on a photo to take patches away, or try an example. The result follows.";
}

/// One side: its input above its map. `result` is missing while the model runs. The first side sets the `shared` scale.
void drawSide(const Pane& pane, const QString& title, const Experiments& experiments, const ViewInput* result,
              const QRectF& area, std::optional<ColourScale>& shared)
{
    Figure& figure = pane.figure;
    const ViewInput& input = pane.input;
    const InputGeometry& geometry = input.geometry();
    const double aspect = PhotoFrame::aspect(geometry, PhotoFrame::Extent::Seen);
    const QRectF space = area.adjusted(0, sideHeading, 0, pane.hasColourBar ? -flatBarHeight - 8 : 0);
    const PhotoFrame photo{
        fitted(aspect, {space.topLeft(), QSizeF(space.width(), (space.height() - 8) / 2)}, Qt::AlignTop), geometry,
        PhotoFrame::Extent::Seen};
    const PhotoFrame output{photo.rect.translated(0, photo.rect.height() + 8), geometry, PhotoFrame::Extent::Seen};
    figure.text({photo.rect.left(), area.top() + 9}, title, pane.strong(14));
    drawInput(pane, photo, experiments);
    if (input.spec.grid)
        drawGrid(figure, photo);

    const std::vector<int> sources = shuffledPatches(geometry.grid(), experiments);
    Hotspot brush{photo.rect, [photo](QPointF point) {
                      const auto patch = photo.patchAt(point);
                      return Hover{.marks = [=](Figure& overlay) {
                          if (patch)
                              drawMarker(overlay, photo.patchRect(*patch), mark::hover);
                      }};
                  }};
    brush.paints = [=, grid = geometry.grid()](QPointF point) {
        const auto patch = photo.patchAt(point);
        return patch ? std::optional(grid.patch(sources[grid.index(*patch)])) : std::nullopt;
    };
    figure.group().hotspots.push_back(brush);

    std::optional<PatchMap> map;
    try {
        if (result)
            map = followedMap(*result);
    } catch (const Pending&) { // The mask is drawn at once, and its map when the run is ready.
    }
    if (!map) {
        figure.box(output.rect, 6, pane.colours.field);
        figure.text(output.rect.center(), "Running…", pane.muted(14), Align::Centre);
        return;
    }
    const Pane mapped{figure, pane.colours, *result, pane.hasColourBar, pane.isLive};
    if (!shared)
        shared = colourScale(*map, input.spec, Look::Heat);
    ColourScale scale = *shared;
    scale.clipsLow = std::ranges::min(map->shown()) < scale.low;
    scale.clipsHigh = std::ranges::max(map->shown()) > scale.high;
    drawMap(mapped, output, *map, scale, 6);
    sayIfAllZero(mapped, output.rect, *map);
    if (pane.hasColourBar) {
        const double width = std::max(output.rect.width(), std::min(area.width(), 170.0));
        drawFlatBar(mapped, {std::round(output.rect.center().x() - width / 2), output.rect.bottom() + 8, width, 0},
                    scale, followedName(input), valueFormat(*map));
    }
    if (pane.isLive)
        figure.group().hotspots.push_back({output.rect, patchReadOut(*result, output, *map, map->hidden)});
}

void drawMoves(const Pane& pane, const Run* after, const QRectF& card)
{
    Figure& figure = pane.figure;
    const Run& before = *pane.input.run;
    const QRectF inside = drawCard(pane, card);
    if (before.scores.empty()) {
        figure.text({inside.left(), inside.top() + 7}, "Similarity of the read-outs", pane.strong(14), Align::Left,
                    inside.width());
        figure.text({inside.left(), inside.top() + 42},
                    after ? QString::number(featureSimilarity(*before.trace, *after->trace), 'f', 3) : "…",
                    pane.strong(32));
        figure.lines(
            {inside.left(), inside.top() + 68},
            wrapped("This model has no classes. A cosine of 1 means that its summary of the photo did not change.",
                    pane.muted(), inside.width(), std::max(1, int(inside.height() - 68) / 18)),
            pane.muted());
        return;
    }

    // Alternate the top classes before and after, so that both first ones are shown however few rows fit.
    const std::vector<int> old = before.classOrder();
    const std::vector<int> fresh = after ? after->classOrder() : old;
    const std::size_t room = std::clamp(int(inside.height() - 26) / 40, 1, 8);
    std::vector<int> rows;
    for (std::size_t i = 0; i < 2 * old.size() && rows.size() < room; ++i)
        if (const int index = (i % 2 == 0 ? old : fresh)[i / 2]; std::ranges::count(rows, index) == 0)
            rows.push_back(index);
    std::ranges::sort(rows, {}, [&](int index) { return std::ranges::find(old, index); });

    const double key = figure.text({inside.right(), inside.top() + 7}, "after",
                                   {13, pane.colours.accent, QFont::DemiBold}, Align::Right);
    const double both =
        key + figure.text({inside.right() - key, inside.top() + 7}, "before → ", pane.muted(), Align::Right);
    figure.text({inside.left(), inside.top() + 7}, "Predictions", pane.strong(14), Align::Left,
                inside.width() - both - 6);
    const double pitch = std::min(58.0, (inside.height() - 22) / double(rows.size()));
    double y = inside.top() + 38;
    for (const int index : rows) {
        const double now = figure.text({inside.right(), y}, after ? pane.input.scoreText(after->scores[index]) : "…",
                                       pane.strong(14), Align::Right);
        const double taken =
            now + figure.text({inside.right() - now, y}, pane.input.scoreText(before.scores[index]) + " → ",
                              pane.muted(), Align::Right);
        figure.text({inside.left(), y}, pane.input.label(index),
                    pane.plain(14, after && index == fresh[0] && !before.isRaw() ? QFont::DemiBold : QFont::Normal),
                    Align::Left, inside.width() - taken - 8);
        for (const auto& [run, offset] : {std::pair(&before, 11), std::pair(after, 18)}) {
            if (before.isRaw()) // Quantities have no common scale.
                break;
            figure.box({inside.left(), std::round(y) + offset, inside.width(), 5}, 2, pane.colours.field);
            if (run)
                figure.box(
                    {inside.left(), std::round(y) + offset, std::max(2.0, inside.width() * run->scores[index]), 5}, 1,
                    offset == 11 ? pane.colours.edge : pane.colours.accent);
        }
        y += pitch;
    }
}

class ExperimentView : public View {
public:
    ExperimentView()
        : View({.name = "experiment",
                .label = "Before and after",
                .page = Page::Experiment,
                .settings = mapSettings({setting::methods, setting::classNames, setting::classIndices}),
                .followsOne = true})
    {
    }

    RunSpec baseRun(RunSpec spec) const override
    {
        spec.experiments = {};
        spec.joinedPhoto.clear();
        return spec;
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        Selection at = View::defaults(access, run, spec);
        at.hidesScratch = spec.methods.empty() ? suitsLastLayer(run->shape()) : analyses::hidesScratch(spec.methods[0]);
        return at;
    }

    Caption caption(const ViewInput& input) const override
    {
        const QStringList phrases = experimentPhrases(input.asked);
        return {"Experiment", phrases.isEmpty() ? "nothing is changed yet" : phrases.join(", "),
                whatToNotice(input.asked), "The model never met such changes in training, and one photo is one case."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ViewInput& before = pane.input;
        const auto run = tryGetRun(before.access, before.asked);
        // The changed photo is drawn before its run is ready, from a run that lacks only the changes to its patches.
        RunSpec unpainted = baseRun(before.asked);
        unpainted.joinedPhoto = before.asked.joinedPhoto;
        ViewInput after = before;
        after.run = run ? run : tryGetRun(before.access, unpainted);
        if (!after.run)
            throw Pending();

        const bool wide = area.width() >= 700;
        const double gap = wide ? 16 : 10;
        const double card = wide ? std::round(std::clamp(0.29 * area.width(), 236.0, 380.0))
                                 : std::clamp(0.32 * area.height(), 134.0, 214.0);
        QRectF sides = wide ? area.adjusted(0, 0, -card - gap, 0) : area.adjusted(0, 0, 0, -card - 4);
        // Where their height limits the pictures, the card takes the width that they leave.
        const double tallest = (area.height() - sideHeading - flatBarHeight - 16) / 2;
        const double aspect = std::max(PhotoFrame::aspect(before.geometry(), PhotoFrame::Extent::Seen),
                                       PhotoFrame::aspect(after.geometry(), PhotoFrame::Extent::Seen));
        if (wide)
            sides.setWidth(std::min(sides.width(), 2 * std::ceil(std::max(170.0, tallest * aspect)) + gap));
        const double width = std::floor((sides.width() - gap) / 2);
        pane.figure.startGroup(area);
        std::optional<ColourScale> scale;
        drawSide(pane, "Before", {}, &before, {sides.left(), sides.top(), width, sides.height()}, scale);
        drawSide({pane.figure, pane.colours, after, pane.hasColourBar, pane.isLive}, "After", before.asked.experiments,
                 run ? &after : nullptr, {sides.right() - width, sides.top(), width, sides.height()}, scale);
        drawMoves(pane, run.get(),
                  wide ? area.adjusted(sides.width() + gap, 0, 0, 0)
                       : area.adjusted(0, std::round(sides.height()) + 4, 0, 0));
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        return std::ceil(width / PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen)) + sideHeading +
               flatBarHeight + 190;
    }

    RawValues values(const ViewInput& input) const override
    {
        ViewInput after = input;
        after.run = tryGetRun(input.access, input.asked);
        const PatchMap map = followedMap(after);
        return {{"row", "column"}, {map.grid.rows, map.grid.columns}, map.values};
    }
};

} // namespace

const View& experimentView()
{
    static const ExperimentView view;
    return view;
}

} // namespace vitrine
