#include "gui/draw/Chart.h"
#include "gui/views/View.h"
#include "gui/views/model/Distances.h"

#include <QLineF>

#include <limits>

namespace vitrine {
namespace {

struct HeadDot {
    HeadId id;
    HeadStatistics statistics;
    QPointF centre;
};

void addHeadDotHotspot(const Pane& pane, const QRectF& rect, const std::vector<HeadDot>& dots, double radius)
{
    const auto nearest = [dots](QPointF point) {
        return std::ranges::min(dots, {}, [&](const HeadDot& dot) { return QLineF(dot.centre, point).length(); });
    };
    const PrefixTokens& prefix = pane.input.geometry().prefix;
    const auto hover = [=, &colours = pane.colours](QPointF point) {
        const HeadDot dot = nearest(point);
        return Hover{
            .anchor = {dot.centre - QPointF(6, 6), QSizeF(12, 12)},
            .heading = QString("Layer %1, head %2").arg(dot.id.layer + 1).arg(dot.id.head + 1),
            .value = QString("%1 px").arg(dot.statistics.distance, 0, 'f', 1),
            .note =
                (prefix.count() > 0 ? shareText(dot.statistics.prefixShare) + " goes to " + prefixName(prefix) + ". "
                                    : "") +
                "Click to open it.",
            .marks = [=](Figure& overlay) { drawDot(overlay, dot.centre, radius + 2, colours.text, colours.panel); }};
    };
    pane.figure.group().hotspots.push_back({rect, hover, [nearest](Scene& scene, QPointF point) {
                                                const HeadId id = nearest(point).id;
                                                scene.figure.view = headsView().name();
                                                scene.figure.layer = id.layer + 1;
                                                scene.figure.head = id.head + 1;
                                            }});
}

class DistanceView : public View {
public:
    DistanceView()
        : View({.name = "distance",
                .label = "Distance",
                .page = Page::Model,
                .settings = {setting::otherPhotos},
                .mainControls = {setting::otherPhotos}})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        const auto others = otherPhotosOf(input).size();
        const PrefixTokens& prefix = input.geometry().prefix;
        return {"Attention distance",
                {"each head", others == 0 ? "on this photo" : "the mean over " + countText(others + 1) + " photos"},
                "Each dot is one head: how far from a patch its attention lands, on average, in pixels of the input.",
                prefix.count() > 0
                    ? "Attention to " + prefixName(prefix) +
                          " counts as no distance, so a low dot does not prove that a head looks nearby."
                    : "A mean hides the spread, so a head may look both nearer and farther than its dot."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        Figure& figure = pane.figure;
        const Theme& colours = pane.colours;
        const ModelShape& shape = pane.input.run->shape();
        const Distances distances = distancesOf(pane.input);
        const float farthest =
            std::max(distances.uniform, std::ranges::max(distances.heads, {}, &HeadStatistics::distance).distance);

        figure.startGroup(area);
        const QRectF inside = drawCard(pane, area, area.width() > 600 ? 20 : 10);
        const Chart chart = Chart::draw(pane, inside, Axis::counting(1, shape.layers, "Layer"),
                                        Axis::covering(0, 1.02 * farthest, "Mean distance, px"));
        chart.level(figure, distances.uniform, colours.text);
        const QPointF corner(inside.right(), inside.top() + 8);
        if (const int all = int(otherPhotosOf(pane.input).size()) + 1; distances.photos < all) {
            figure.text(corner, QString("%1 of %2 photos so far…").arg(distances.photos).arg(all), pane.strong(),
                        Align::Right, inside.width() - 125);
            figure.box({inside.left(), corner.y() + 12, inside.width() * distances.photos / all, 3}, 1.5,
                       colours.accent);
        } else {
            const QString key = QString(inside.width() > 400 ? "Uniform attention: %1 px" : "Uniform: %1")
                                    .arg(distances.uniform, 0, 'f', 1);
            const double width = figure.text(corner, key, pane.muted(), Align::Right, inside.width() - 155);
            figure.line(corner - QPointF(width + 30, 0), corner - QPointF(width + 8, 0), colours.text, 1, true);
        }

        const double radius = std::clamp(chart.slot(1).width() / 14, 2.5, 4.5);
        for (int layer = 0; layer < shape.layers; ++layer) {
            std::vector<HeadDot> dots;
            for (int head = 0; head < shape.heads; ++head) {
                if (!pane.input.run->spec.experiments.isLive({layer, head}))
                    continue;
                const HeadStatistics& statistics = distances.heads[layer * shape.heads + head];
                // Heads stand side by side, in order, so that equal ones do not hide each other.
                const double offset = std::min(0.45, 0.04 * shape.heads) * ((head + 0.5) / shape.heads - 0.5);
                dots.push_back({{layer, head}, statistics, chart.at(layer + 1 + offset, statistics.distance)});
                drawDot(figure, dots.back().centre, radius, withAlpha(colours.accent, 0.8), {});
            }
            if (!dots.empty())
                addHeadDotHotspot(pane, chart.slot(layer + 1).adjusted(0, -6, 0, 6), dots, radius);
        }
        figure.startGroup();
    }

    double heightFor(const ViewInput&, double) const override { return 320; }

    RawValues values(const ViewInput& input) const override
    {
        const ModelShape& shape = input.run->shape();
        const Distances distances = distancesOf(input);
        RawValues raw{{"layer", "head"}, {shape.layers, shape.heads}};
        for (int i = 0; i < shape.layers * shape.heads; ++i)
            raw.values.push_back(input.run->spec.experiments.isLive({i / shape.heads, i % shape.heads})
                                     ? distances.heads[i].distance
                                     : std::numeric_limits<float>::quiet_NaN());
        return raw;
    }
};

} // namespace

const View& distanceView()
{
    static const DistanceView view;
    return view;
}

} // namespace vitrine
