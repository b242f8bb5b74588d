#include "core/analysis/Lens.h"
#include "gui/draw/Chart.h"
#include "gui/draw/Marks.h"
#include "gui/engine/models/Explanations.h"
#include "gui/views/Analyses.h"
#include "gui/views/MapView.h"
#include "gui/views/parts/AlteredPhoto.h"
#include "gui/views/parts/ColourBar.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double sideHeading = 26;
constexpr double pictureGap = 8;

Method followedMethod(const ViewInput& input)
{
    if (input.spec.methods.empty())
        return experimentMethod(*input.run->model);
    return input.run->shape().classes == 0 ? Method::Rollout : input.spec.methods[0];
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

QString whatToNotice(const RunSpec& spec, const ModelShape& shape)
{
    const Experiments& experiments = spec.experiments;
    if (spec.distortions[Distortion::Adversarial] > 0)
        return "Each pixel moved a little, in the direction that raises this model's loss.";
    if (spec.distortions.any())
        return "The subject is the same, so a change in the answer shows what the model is sensitive to.";
    if (experiments.noPositions && shape.hasStages())
        return "Without its position bias, Swin still knows places through its windows and the merging of patches.";
    if (experiments.noPositions && experiments.shuffleSeed)
        return "Every shuffle gives this same result, since attention alone does not know where a patch is.";
    if (experiments.noPositions)
        return QString(shape.isRotary ? "With its queries and keys no longer turned by their places,"
                                      : "Without position embeddings") +
               " the model sees an unordered set of patches, so a shuffle would change nothing more.";
    if (experiments.shuffleSeed)
        return "A shuffle changes only where the patches are.";
    if (!experiments.skippedLayers.empty())
        return "The residual connection carries the tokens past a skipped layer.";
    if (!experiments.mutedHeads.empty())
        return "A muted head adds nothing to the tokens, though other heads may do much the same job.";
    if (!experiments.mutedUnits.empty())
        return "A muted unit adds nothing to the tokens, though other units may do much the same job.";
    if (!spec.pastedPhoto.isEmpty())
        return "The pasted region brings its own evidence, and covers a part of the photo.";
    if (!experiments.masked.empty())
        return "The model no longer sees the pixels of the painted patches.";
    if (!spec.joinedPhoto.isEmpty())
        return "The model reads both photos as one, so their objects compete.";
    return "The photo, its map and the predictions stand before and after a change to the input or the model.";
}

/// One side: its input above its map, or `isRow` beside it. `result` is missing while the model runs. The first side
/// sets the `shared` scale.
void drawSide(const Pane& pane, const QString& title, const Experiments& experiments, const ViewInput* result,
              const QRectF& area, bool isRow, std::optional<ColourScale>& shared)
{
    Figure& figure = pane.figure;
    const ViewInput& input = pane.input;
    const InputGeometry& geometry = input.geometry();
    const double aspect = PhotoFrame::aspect(geometry, PhotoFrame::Extent::Seen);
    const QRectF space = area.adjusted(0, sideHeading, 0, pane.hasColourBar ? -flatBarHeight - 8 : 0);
    const QRectF both = isRow ? fitted(2 * aspect, space.adjusted(pictureGap / 2, 0, -pictureGap / 2, 0), Qt::AlignTop)
                              : fitted(aspect / 2, space.adjusted(0, 0, 0, -pictureGap), Qt::AlignTop);
    const QRectF first =
        isRow ? QRectF(both.left() - pictureGap / 2, both.top(), std::floor(both.width() / 2), both.height())
              : QRectF(both.left(), both.top(), both.width(), std::floor(both.height() / 2));
    const PhotoFrame photo{first, geometry, PhotoFrame::Extent::Seen};
    const PhotoFrame output{isRow ? first.translated(first.width() + pictureGap, 0)
                                  : first.translated(0, first.height() + pictureGap),
                            geometry, PhotoFrame::Extent::Seen};
    figure.text({photo.rect.left(), area.top() + 9}, title, pane.strong(14));
    drawInput(pane, photo, experiments);
    if (input.spec.grid)
        drawGrid(figure, photo);

    figure.group().hotspots.push_back(brushOn(photo, experiments));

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
    const Pane mapped = pane.with(*result);
    if (!shared)
        shared = colourScale(*map, input.spec, Look::Heat);
    ColourScale scale = *shared;
    scale.clipsLow = std::ranges::min(map->shown()) < scale.low;
    scale.clipsHigh = std::ranges::max(map->shown()) > scale.high;
    drawMap(mapped, output, *map, scale, 6);
    sayIfAllZero(mapped, output.rect, *map);
    if (pane.hasColourBar) {
        const QRectF pictures = photo.rect | output.rect;
        const double width = std::max(pictures.width(), std::min(area.width(), 170.0));
        const bool namesCrosses = std::ranges::count(map->hidden, true) > 0 && width >= 230;
        drawFlatBar(mapped, {std::round(pictures.center().x() - width / 2), pictures.bottom() + 8, width, 0}, scale,
                    followedName(input), valueFormat(*map));
        if (namesCrosses)
            figure.text({pictures.right(), area.top() + 9}, crossesKey(pictures.width() - 60), pane.muted(),
                        Align::Right);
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
        figure.text({inside.left(), inside.top() + 7}, "Similarity of the features", pane.strong(14), Align::Left,
                    inside.width());
        figure.text({inside.left(), inside.top() + 42},
                    after ? QString::number(featureSimilarity(*before.trace, *after->trace), 'f', 3) : "…",
                    pane.strong(32));
        figure.lines(
            {inside.left(), inside.top() + 68},
            wrapped(
                "This model has no classes. A cosine of 1 means that its feature vector for the photo did not change.",
                pane.muted(), inside.width(), std::max(1, int(inside.height() - 68) / 18)),
            pane.muted());
        return;
    }

    // Alternate the top classes before and after, so that both first ones are shown however few rows fit.
    const std::vector<int> old = before.classOrder();
    const std::vector<int> fresh = after ? after->classOrder() : old;
    const int columns = inside.width() > 2.5 * inside.height() ? std::clamp(int(inside.width() / 340), 1, 3) : 1;
    const int down =
        std::clamp(int(inside.height() - 22) / 40, 1, columns > 1 ? 4 : std::max(8, int(inside.height()) / 72));
    const std::size_t room = std::size_t(columns) * down;
    std::vector<int> rows;
    for (std::size_t i = 0; i < 2 * old.size() && rows.size() < room; ++i)
        if (const int index = (i % 2 == 0 ? old : fresh)[i / 2]; std::ranges::count(rows, index) == 0)
            rows.push_back(index);
    std::ranges::sort(rows, {}, [&](int index) { return std::ranges::find(fresh, index); });

    const double key = figure.text({inside.right(), inside.top() + 7}, "after",
                                   {13, pane.colours.accent, QFont::DemiBold}, Align::Right);
    const double both =
        key + figure.text({inside.right() - key, inside.top() + 7}, "before → ", pane.muted(), Align::Right);
    figure.text({inside.left(), inside.top() + 7}, "Predictions", pane.strong(14), Align::Left,
                inside.width() - both - 6);
    const double pitch = std::min(72.0, (inside.height() - 22) / down);
    const double width = std::floor((inside.width() + 32) / columns - 32);
    for (int row = 0; row < int(rows.size()); ++row) {
        const int index = rows[row];
        const int column = row / down;
        const QRectF line(inside.left() + column * (width + 32), inside.top() + 38 + row % down * pitch, width, 0);
        const double y = line.top();
        const double now = figure.text({line.right(), y}, after ? pane.input.scoreText(after->scores[index]) : "…",
                                       pane.strong(14), Align::Right);
        const double taken =
            now + figure.text({line.right() - now, y}, pane.input.scoreText(before.scores[index]) + " → ", pane.muted(),
                              Align::Right);
        figure.text({line.left(), y}, pane.input.label(index),
                    pane.plain(14, after && index == fresh[0] && !before.isRaw() ? QFont::DemiBold : QFont::Normal),
                    Align::Left, line.width() - taken - 8);
        for (const auto& [run, offset] : {std::pair(&before, 11), std::pair(after, 18)}) {
            if (before.isRaw()) // Quantities have no common scale.
                break;
            figure.box({line.left(), std::round(y) + offset, line.width(), 5}, 2, pane.colours.field);
            if (run)
                figure.box({line.left(), std::round(y) + offset, std::max(2.0, line.width() * run->scores[index]), 5},
                           1, offset == 11 ? pane.colours.edge : pane.colours.accent);
        }
    }
}

/// Where the two sides and the card go.
struct ExperimentPlan {
    QRectF sides;
    QRectF card;
    bool isRow = false; ///< All four pictures stand in one row.
};

ExperimentPlan planExperiment(const QRectF& area, double aspect, double chrome)
{
    if (area.width() < 700) {
        const double height = std::round(area.height() - std::clamp(0.32 * area.height(), 134.0, 214.0));
        return {{area.topLeft(), QSizeF(area.width(), height - 4)}, area.adjusted(0, height, 0, 0)};
    }
    // The width of a picture: two by two beside the card, or four in a row above it.
    const double least = std::round(std::clamp(0.28 * area.width(), 236.0, 340.0));
    const double square =
        std::floor(std::min((area.width() - least - 32) / 2, (area.height() - chrome - pictureGap) / 2 * aspect));
    const double inRow =
        std::floor(std::min((area.width() - 16 - 2 * pictureGap) / 4, (area.height() - chrome - 140) * aspect));
    const bool isRow = inRow > square;
    const QSizeF sides =
        isRow ? QSizeF(4 * inRow + 2 * pictureGap + 16, std::ceil(inRow / aspect) + chrome)
              : QSizeF(2 * std::max(square, 170.0) + 16, 2 * std::ceil(square / aspect) + pictureGap + chrome);
    const QSizeF card =
        isRow ? QSizeF(sides.width(), std::min(area.height() - sides.height() - 8, 300.0))
              : QSizeF(std::min(area.width() - sides.width() - 16, 460.0), std::min(sides.height(), area.height()));
    const QSizeF whole = isRow ? sides + QSizeF(0, 8 + card.height()) : card + QSizeF(sides.width() + 16, 0);
    const QPointF corner = (area.center() - QPointF(whole.width(), whole.height()) / 2).toPoint();
    return {{corner, sides},
            {corner + (isRow ? QPointF(0, sides.height() + 8) : QPointF(sides.width() + 16, 0)), card},
            isRow};
}

class ExperimentView : public View {
public:
    ExperimentView()
        : View({.name = "experiment",
                .label = "Before and after",
                .page = Page::Experiment,
                .settings = mapSettings({setting::methods, setting::classNames, setting::classIndices}),
                .followsOne = true,
                .onWebPage = Info::OnWebPage::Experiment,
                .needs = Needs::Nothing})
    {
    }

    RunSpec baseRun(RunSpec spec) const override { return spec.withoutExperiments(); }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        Selection at = View::defaults(access, run, spec);
        at.hidesHighNorm = spec.methods.empty() ? suitsLastLayer(run->shape()) : hidesHighNorm(spec.methods[0]);
        return at;
    }

    QString whyUnavailable(const ViewInput& input) const override
    {
        const ModelShape& shape = input.run->shape();
        return !shape.hasAttention() && shape.classes == 0
                   ? "A ResNet has only class maps, and this one has no classes until you teach it some."
                   : analyses::whyMethodFails(input);
    }

    Caption caption(const ViewInput& input) const override
    {
        const QStringList phrases = experimentPhrases(input.asked);
        return {"Experiment", phrases.isEmpty() ? Phrases("nothing is changed yet") : phrases,
                whatToNotice(input.asked, input.run->shape()),
                "The model may never have met such changes in training, and one photo is one case."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ViewInput& before = pane.input;
        const auto run = tryGetRun(before.access, before.asked);
        // The changed photo is drawn before its run is ready, from a run that lacks only the changes to its patches.
        RunSpec unpainted = before.asked;
        unpainted.experiments = {};
        ViewInput after = before;
        after.run = run ? run : tryGetRun(before.access, unpainted);
        if (!after.run)
            throw Pending();

        const double aspect = std::max(PhotoFrame::aspect(before.geometry(), PhotoFrame::Extent::Seen),
                                       PhotoFrame::aspect(after.geometry(), PhotoFrame::Extent::Seen));
        const auto [sides, card, isRow] =
            planExperiment(area, aspect, sideHeading + (pane.hasColourBar ? flatBarHeight + 8 : 0));
        const double width = std::floor((sides.width() - (area.width() < 700 ? 10 : 16)) / 2);
        pane.figure.startGroup(area);
        std::optional<ColourScale> scale;
        drawSide(pane, "Before", {}, &before, {sides.left(), sides.top(), width, sides.height()}, isRow, scale);
        drawSide(pane.with(after), "After", before.asked.experiments, run ? &after : nullptr,
                 {sides.right() - width, sides.top(), width, sides.height()}, isRow, scale);
        drawMoves(pane, run.get(), card);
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
