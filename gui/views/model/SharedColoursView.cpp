#include "gui/views/PhotoSet.h"
#include "gui/views/model/FeatureTiles.h"
#include "gui/views/model/Tiles.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double sharedLegendHeight = 50;

/// One set of components over several photos.
struct SharedColours {
    std::vector<std::shared_ptr<const Run>> runs;
    std::shared_ptr<const std::vector<FeatureColours>> colours;
};

/// May throw Pending.
SharedColours sharedColoursOf(const ViewInput& input)
{
    std::vector<std::shared_ptr<const Run>> runs;
    for (const RunSpec& spec : photoSetOf(input))
        runs.push_back(tryGetRun(input.access, spec));
    if (std::ranges::count(runs, nullptr) > 0)
        throw Pending();
    QString key = cacheKey("shared colours", input.at.layer);
    for (const auto& run : runs)
        key += run->key;
    return {runs, input.access.require(key, [runs, layer = input.at.layer](CacheAccess& waiting) {
                std::vector<const Trace*> traces(runs.size());
                std::ranges::transform(runs, traces.begin(), [](const auto& run) { return run->trace.get(); });
                return featureColours(*runs[0]->model->model, traces, layer, waiting.progress());
            })};
}

class SharedColoursView : public View {
public:
    SharedColoursView()
        : View({.name = "shared-colours",
                .label = "Shared colours",
                .page = Page::Model,
                .settings = {setting::layer, setting::otherPhotos},
                .axis = layerAxis(),
                .showsAllPhotos = true})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        return {"Shared feature colours",
                {photoSetText(input), featureSource(input, {})},
                "Three principal components, fitted to the patch tokens of all these photos together, are red, green "
                "and blue: so like parts get like colours in every photo.",
                "Three numbers hold little of a token, and among unlike photos they mostly tell the photos apart."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ViewInput& own = pane.input;
        const SharedColours shared = sharedColoursOf(own);
        // Each photo stands beside its colours; or above them, where a few then fill a wide figure in one row.
        const bool isStacked = shared.runs.size() > 2 && shared.runs.size() < 6 && area.width() > area.height();
        std::vector<double> aspects(shared.runs.size());
        std::ranges::transform(shared.runs, aspects.begin(), [&](const auto& run) {
            return PhotoFrame::aspect(run->geometry, PhotoFrame::Extent::Seen) * (isStacked ? 0.5 : 2);
        });

        const QRectF space = area.adjusted(0, 0, 0, pane.hasColourBar ? -sharedLegendHeight : 0);
        pane.figure.startGroup(space);
        const std::vector<QRectF> rects = arrangePhotoSet(pane, space, aspects);
        qint64 highNormCount = 0;
        for (std::size_t i = 0; i < rects.size(); ++i) {
            const ViewInput input{own.access, shared.runs[i], own.spec, own.at, shared.runs[i]->spec};
            const QRectF& rect = rects[i];
            const QSizeF half = isStacked ? QSizeF(rect.width(), std::floor(rect.height() / 2) - 1)
                                          : QSizeF(std::floor(rect.width() / 2) - 1, rect.height());
            const PhotoFrame photo = tiles::frame(input, {rect.topLeft(), half});
            const PhotoFrame cells =
                tiles::frame(input, {rect.bottomRight() - QPointF(half.width(), half.height()), half});
            const Pane tile = pane.with(input);
            const FeatureColours& colours = (*shared.colours)[i];
            drawInput(tile, photo, input.run->spec.experiments);
            pane.figure.group().hotspots.push_back(
                {cells.rect, drawFeatureCells(tile, cells, {shared.colours, &colours}, own.at.layer)});
            highNormCount += std::ranges::count(colours.highNorm, true);
        }
        pane.figure.startGroup();
        const double width = std::min(area.width(), 560.0);
        if (pane.hasColourBar)
            drawFeatureLegend(
                pane,
                {std::round(area.center().x() - width / 2), rects.back().bottom() + photoNameHeight + 8, width, 0},
                shared.colours->front(), highNormCount, 2);
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        return photoSetHeight(int(photoSetOf(input).size()), 2 * tiles::aspect(input), width) + sharedLegendHeight;
    }

    RawValues values(const ViewInput& input) const override
    {
        const SharedColours shared = sharedColoursOf(input);
        const Grid grid = input.geometry().grid();
        RawValues raw{{"photo", "component", "row", "column"}, {int(shared.runs.size()), 3, grid.rows, grid.columns}};
        for (std::size_t i = 0; i < shared.runs.size(); ++i) {
            requireOneGrid(input, shared.runs[i]->geometry.grid());
            for (const std::vector<float>& scores : (*shared.colours)[i].scores)
                raw.values.insert(raw.values.end(), scores.begin(), scores.end());
        }
        return raw;
    }
};

} // namespace

const View& sharedColoursView()
{
    static const SharedColoursView view;
    return view;
}

} // namespace vitrine
