#include "core/analysis/ModelStatistics.h"
#include "core/model/ResNet.h"
#include "gui/draw/Chart.h"
#include "gui/views/View.h"
#include "gui/views/model/Tiles.h"

#include <cmath>
#include <numeric>

namespace vitrine {

std::size_t bytesOf(const Components& components)
{
    return totalBytes(components.directions, components.shares);
}

namespace {

constexpr int shownFilters = 28;

std::shared_ptr<const Components> filtersOf(const ViewInput& input)
{
    return input.access.require(cacheKey("filters", input.run->model->key),
                                [model = input.run->model](CacheAccess& waiting) {
                                    return filterComponents(*model->model, shownFilters, waiting.progress());
                                });
}

/// Pointing at a component's picture or its bar outlines both.
void addFilterHotspot(const Pane& pane, const QRectF& rect, const Components& filters, int index,
                      const std::vector<QRectF>& outlined)
{
    const double together = std::accumulate(filters.shares.begin(), filters.shares.begin() + index + 1, 0.0);
    const Hover hover{
        .anchor = rect,
        .heading = QString("Component %1").arg(index + 1),
        .value = shareText(filters.shares[index]),
        .note = index == 0 ? "of the variance"
                           : QString("of the variance; the first %1 hold %2").arg(index + 1).arg(shareText(together)),
        .marks = [outlined, colour = pane.colours.text](Figure& overlay) {
            for (const QRectF& each : outlined)
                overlay.box(each.adjusted(-2, -2, 2, 2), 4, {}, colour, 2);
        }};
    pane.figure.group().hotspots.push_back({rect, [hover](QPointF) { return Hover(hover); }});
}

/// A ResNet's first filters, each with three planes even where it reads grey levels.
RawValues firstFiltersOf(const Model& model)
{
    const Matrix filters = model.resNet->firstFilters.replicate(1, 3 / model.shape.channels);
    return {{"filter", "channel", "row", "column"},
            {int(filters.rows()), 3, ResNet::filterSide, ResNet::filterSide},
            {filters.data(), filters.data() + filters.size()}};
}

void drawFirstFilters(const Pane& pane, const QRectF& area)
{
    const RawValues filters = firstFiltersOf(*pane.input.run->model->model);
    const int length = 3 * ResNet::filterSide * ResNet::filterSide;
    pane.figure.startGroup(area);
    auto first = filters.values.begin();
    for (const QRectF& rect : tiles::arrange(filters.shape[0], 1, area, area.width() > 600 ? 8 : 4)) {
        pane.figure.add(
            Picture{rect,
                    4 / pane.figure.zoom.scale,
                    {{filterImage({first, first + length}, ResNet::filterSide), rect, Picture::Kind::Blocks}}});
        first += length;
    }
    pane.figure.startGroup();
}

class FiltersView : public View {
public:
    FiltersView()
        : View({.name = "filters",
                .label = "Filters",
                .page = Page::Model,
                .showsWeights = true,
                .needs = Needs::Nothing})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        if (!input.run->shape().hasAttention())
            return {"First filters", "of the 7 × 7 convolution that reads the pixels",
                    "Each picture is one filter as it was learned, and most of them find an edge or a colour.",
                    "Each is scaled to its own largest weight, so a filter that hardly counts looks as strong as the "
                    "rest."};
        return {"Patch filters", "the principal components of the patch embedding",
                input.run->shape().hasStem
                    ? "The bars show how much of the filters' variance each component holds."
                    : "Each picture is a pattern that the embedding measures in a patch's pixels, and its bar is the "
                      "share of the filters' variance that it holds.",
                "A component is a blend of many filters, and its sign is arbitrary."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ModelShape& shape = pane.input.run->shape();
        if (!shape.hasAttention())
            return drawFirstFilters(pane, area);
        const auto filters = filtersOf(pane.input);
        const int count = int(filters->shares.size());
        if (count == 0) {
            drawNotice(pane, area, "This model's filters are all the same, so they have no components.");
            return;
        }
        const double chartHeight = std::round(std::clamp(0.25 * area.height(), 100.0, 150.0));
        const QRectF upper = area.adjusted(0, 0, 0, -chartHeight - 10);
        std::vector<QRectF> pictures;
        QRectF below(upper.bottomLeft() + QPointF(0, 10), area.bottomRight());
        pane.figure.startGroup(area);
        if (shape.hasStem) {
            drawNotice(pane, upper,
                       "In this model a CNN reads the pixels, and the embedding reads the CNN's features. Its filters "
                       "have no red, green and blue, so they cannot be drawn as pictures.");
        } else {
            pictures = tiles::arrange(count, 1, upper, area.width() > 600 ? 8 : 4);
            below.setTop(pictures.back().bottom() + 10);
            below.setHeight(std::min(below.height(), 220.0));
        }

        Axis variance = Axis::covering(0, filters->shares[0], "Share of the variance, by component");
        variance.format = [](double share) { return tickText(100 * share) + '%'; };
        const Chart chart = Chart::draw(pane, below, Axis::counting(1, count), variance);
        for (int i = 0; i < count; ++i) {
            std::vector<QRectF> outlined{chart.bar(pane.figure, i + 1, filters->shares[i], pane.colours.accent)};
            if (!pictures.empty()) {
                const QRectF& rect = outlined.emplace_back(pictures[i]);
                pane.figure.add(
                    Picture{rect,
                            4 / pane.figure.zoom.scale,
                            {{filterImage(filters->directions[i], shape.patchSize), rect, Picture::Kind::Blocks}}});
                if (rect.width() >= 64)
                    tiles::label(pane, rect, QString::number(i + 1));
                addFilterHotspot(pane, rect, *filters, i, outlined);
            }
            addFilterHotspot(pane, chart.slot(i + 1), *filters, i, outlined);
        }
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput&, double width) const override { return std::ceil(width * 4 / 7) + 120; }

    RawValues values(const ViewInput& input) const override
    {
        if (!input.run->shape().hasAttention())
            return firstFiltersOf(*input.run->model->model);
        const auto filters = filtersOf(input);
        const int count = int(filters->directions.size());
        const int side = input.run->shape().patchSize;
        RawValues raw{{"component", "channel", "row", "column"}, {count, 3, side, side}};
        if (input.run->shape().hasStem)
            raw = {{"component", "input"}, {count, count > 0 ? int(filters->directions[0].size()) : 0}};
        for (const std::vector<float>& direction : filters->directions)
            raw.values.insert(raw.values.end(), direction.begin(), direction.end());
        return raw;
    }
};

} // namespace

const View& filtersView()
{
    static const FiltersView view;
    return view;
}

} // namespace vitrine
