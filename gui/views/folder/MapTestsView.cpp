#include "gui/draw/Chart.h"
#include "gui/engine/folder/Evidence.h"
#include "gui/engine/folder/MapTests.h"
#include "gui/views/folder/FolderView.h"
#include "gui/views/parts/Pointer.h"

namespace vitrine {
namespace {

std::shared_ptr<const MapTests> mapTestsOf(const ViewInput& input)
{
    const FolderRun run = folderRunOf(input);
    return passOf<MapTests>(input.access, cacheKey("map tests", run.readOutKey, input.spec.sample, input.spec.inserts),
                            run, input.spec.sample, input.spec.inserts);
}

QString patchOrderName(PatchOrder order)
{
    return order ? capitalised(methodName(*order)) : "Random order";
}

QPolygonF curveOf(const MapTests::Curve& curve, double Estimate::*part)
{
    QPolygonF points;
    for (const Estimate& point : curve.points)
        points << QPointF(double(points.size()) / curveSteps, std::clamp(point.*part, 0.0, 1.0));
    return points;
}

void drawMapTest(const Pane& pane, const QRectF& card, const MapTests::Curve& curve, const MapTests::Curve& random)
{
    const QRectF inside = drawCard(pane, card, 10);
    const auto number = [](double area) { return QString::number(std::clamp(area, 0.0, 1.0), 'f', 3); };
    pane.figure.text({inside.left(), inside.top() + 7}, patchOrderName(curve.order), pane.strong(14), Align::Left,
                     inside.width());
    pane.figure.text({inside.left(), inside.top() + 26},
                     "Area " + number(curve.area.value) + " (" + number(curve.area.low) + " to " +
                         number(curve.area.high) + ')',
                     pane.muted(12), Align::Left, inside.width());
    if (inside.height() < 90)
        return;
    Axis across = Axis::probability();
    across.ticks = {0, 1};
    across.title = pane.input.spec.inserts ? "inserted" : "deleted";
    const Chart chart = Chart::draw(pane, inside.adjusted(0, 36, 0, 2), across, Axis::probability());
    QPolygonF band = curveOf(curve, &Estimate::low);
    std::ranges::reverse(band);
    pane.figure.add(Shape{chart.path(band + curveOf(curve, &Estimate::high)), withAlpha(pane.colours.accent, 0.2)});
    if (curve.order)
        chart.line(pane.figure, curveOf(random, &Estimate::value), pane.colours.edge, 1.5, true);
    chart.line(pane.figure, curveOf(curve, &Estimate::value), pane.colours.accent, 2);
}

class MapTestsView : public FolderView {
public:
    MapTestsView()
        : FolderView({.name = "folder-deletion",
                      .label = "Maps",
                      .settings = {setting::inserts, setting::sample},
                      .mainControls = {setting::sample},
                      .unsuitable = lacksProbabilities})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        const bool inserts = input.spec.inserts;
        return {inserts ? "Insertion curves" : "Deletion curves",
                {folderPhrases(*folderOf(input.access, input.spec)),
                 countText(mapTestsOf(input)->photos(), "photo", "photos")},
                QString("Each map's patches are %1 from its highest on, and a better map has a %2 area than the dashed "
                        "random order. A band is a confidence interval.")
                    .arg(inserts ? "put in" : "blanked", inserts ? "larger" : "smaller"),
                "The model never met blank patches in training."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const auto tests = mapTestsOf(pane.input);
        const QRectF rest = drawProgress(pane, area, tests->status());
        std::vector<MapTests::Curve> curves = tests->curves();
        if (curves.empty())
            return drawNotice(pane, rest, "No photo has been tested yet.");
        std::stable_partition(curves.begin(), curves.end(),
                              [](const MapTests::Curve& curve) { return curve.order.has_value(); });
        const int columns = rest.width() < 560 || curves.size() == 4 ? 2 : 3;
        const int rows = (int(curves.size()) + columns - 1) / columns;
        const QSizeF pitch(std::floor((rest.width() + 10) / columns), std::floor((rest.height() + 10) / rows));
        for (int i = 0; i < std::ssize(curves); ++i) {
            const int row = i / columns;
            drawMapTest(
                pane,
                {rest.topLeft() + QPointF(i % columns * pitch.width(), row * pitch.height()), pitch - QSizeF(10, 10)},
                curves[i], curves.back());
        }
    }

    RawValues values(const ViewInput& input) const override
    {
        RawValues table = emptyTable({"method", "share", "mean", "low", "high"}, 4);
        for (const MapTests::Curve& curve : mapTestsOf(input)->curves())
            for (int step = 0; step <= curveSteps; ++step) {
                const Estimate& point = curve.points[step];
                addRow(table, {patchOrderName(curve.order)},
                       {float(step) / curveSteps, float(point.value), float(std::max(0.0, point.low)),
                        float(std::min(1.0, point.high))});
            }
        return table;
    }
};

} // namespace

const View& mapTestsView()
{
    static const MapTestsView view;
    return view;
}

} // namespace vitrine
