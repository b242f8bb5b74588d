#include "gui/draw/Card.h"
#include "gui/engine/folder/Evidence.h"
#include "gui/engine/folder/StrengthTests.h"
#include "gui/engine/models/Strengths.h"
#include "gui/views/folder/FolderView.h"
#include "gui/views/parts/StrengthChart.h"

namespace vitrine {
namespace {

std::shared_ptr<const StrengthTests> strengthTestsOf(const ViewInput& input)
{
    const FolderRun run = planFolderRun(input.access, input.spec, withoutVaried(input));
    const Distortion kind = variedIn(input);
    return passOf<StrengthTests>(input.access, cacheKey("strength tests", run.readOutKey, int(kind), input.spec.sample),
                                 run, kind, input.spec.sample);
}

class FolderStrengthView : public FolderView {
public:
    FolderStrengthView()
        : FolderView({.name = "folder-strength",
                      .label = "Strength",
                      .settings = {setting::varied, setting::sample},
                      .controlsHeading = "Experiments",
                      .unsuitable = lacksProbabilities,
                      .panel = PageInfo::Panel::Experiments})
    {
    }

    RunSpec baseRun(RunSpec spec) const override { return spec.withoutExperiments(); }

    Caption caption(const ViewInput& input) const override
    {
        return {"Strength",
                {folderPhrases(*folderOf(input.access, input.spec)),
                 countText(strengthTestsOf(input)->photos(), "photo", "photos"), strengthPhrases(input)},
                "Every photo of a sample is run at each strength, and the band is a confidence interval.",
                strengthCaveat(input)};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const auto tests = strengthTestsOf(pane.input);
        const QRectF inside = drawCard(pane, drawProgress(pane, area, tests->status()));
        const bool isGraded = !folderRunOf(pane.input).truths.empty();
        double x = inside.left();
        for (const bool isScore : {false, true}) {
            const double y = inside.top() + 7;
            const QString name = isScore ? "Mean score" : isGraded ? "Accuracy" : "Answers that stay";
            pane.figure.line({x, y}, {x + 24, y}, isScore ? pane.colours.text : pane.colours.accent,
                             isScore ? 1.5 : 2.5, isScore);
            x += 52 + pane.figure.text({x + 32, y}, name, pane.plain(14));
        }
        const Chart chart = drawStrengthChart(pane, inside.adjusted(0, 30, 0, 0), Axis::probability());
        QPolygonF right;
        QPolygonF score;
        QPolygonF band;
        for (const StrengthTests::Point& point : tests->points()) {
            const double strength = strengthAt(variedIn(pane.input), int(right.size()));
            right << QPointF(strength, point.right.value);
            score << QPointF(strength, point.score.value);
            band.prepend({strength, point.right.low});
            band << QPointF(strength, point.right.high);
        }
        if (right.isEmpty())
            return;
        pane.figure.add(Shape{chart.path(band), withAlpha(pane.colours.accent, 0.2)});
        chart.line(pane.figure, score, pane.colours.text, 1.5, true);
        chart.line(pane.figure, right, pane.colours.accent, 2.5);
        chart.dots(pane.figure, right, 3.5, pane.colours.accent, pane.colours.panel);
    }

    double heightFor(const ViewInput& /*input*/, double /*width*/) const override { return 320; }

    RawValues values(const ViewInput& input) const override
    {
        RawValues table = emptyTable({"distortion", "strength", "accuracy", "low", "high", "mean_score"}, 5);
        for (const StrengthTests::Point& point : strengthTestsOf(input)->points())
            addRow(table, {infoOf(variedIn(input)).flag},
                   {float(strengthAt(variedIn(input), table.shape[0])), float(point.right.value),
                    float(point.right.low), float(point.right.high), float(point.score.value)});
        return table;
    }
};

} // namespace

const View& folderStrengthView()
{
    static const FolderStrengthView view;
    return view;
}

} // namespace vitrine
