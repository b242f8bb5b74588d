#include "gui/engine/models/Explanations.h"
#include "gui/figures/drawing/Chart.h"
#include "gui/figures/drawing/Marks.h"
#include "gui/figures/drawing/Pointer.h"
#include "gui/views/Analyses.h"
#include "gui/views/MapView.h"

#include <cmath>

namespace vitrine {
namespace {

/// One way to rank the patches, and class A's score as they go or come.
struct Trial {
    QString letter; ///< Empty for the random order, which has no map.
    Method method = Method::Relevance;
    int classIndex = 0;
    PatchMap map;
    std::vector<int> order;
    std::vector<float> curve; ///< As far as it is known.

    bool isComplete() const { return curve.size() == curveSteps + 1; }
};

/// The maps, then the random order.
std::vector<Trial> trialsOf(const ViewInput& input)
{
    const FigureSpec& spec = input.spec;
    const std::vector<int>& classes = input.at.classes;
    const Method first = spec.methods.empty() ? Method::Relevance : spec.methods[0];
    std::vector<Trial> trials{{"A", first, classes[0]}};
    if (spec.methods.size() > 1)
        trials.push_back({"B", spec.methods[1], spec.classCount() > 1 ? classes[1] : classes[0]});
    else if (first != Method::Rollout && classes.size() > 1)
        trials.push_back({"B", first, classes[1]});
    for (Trial& trial : trials) {
        trial.map = analyses::explanation(input, trial.method, trial.classIndex);
        trial.order = ranking(trial.map.shown());
    }
    trials.push_back({.order = randomOrder(*input.run)});

    // Step by step across the curves, so that they grow together.
    for (int step = 0; step <= curveSteps; ++step) {
        input.access.progress().report(step, curveSteps + 1);
        for (Trial& trial : trials)
            if (int(trial.curve.size()) == step)
                if (const auto point = scoreWithout(input.access, input.run,
                                                    missingPatches(trial.order, step, spec.inserts), classes[0]))
                    trial.curve.push_back(*point);
    }
    return trials;
}

void drawTrialMap(const Pane& pane, const Trial& trial, const QRectF& area)
{
    Figure& figure = pane.figure;
    const ViewInput& input = pane.input;
    const Theme& colours = pane.colours;
    const QRectF box(area.topLeft(), QSizeF(area.width(), 32));
    const double y = box.center().y();
    const bool isRollout = trial.method == Method::Rollout;
    figure.box(box, 6, colours.field);
    figure.chip({box.left() + 6, y - 10.5}, trial.letter, {13, colours.accent, QFont::DemiBold}, colours.tint);
    double right = box.right() - 10;
    if (pane.isLive && !isRollout) {
        QPainterPath chevron({right - 10, y - 2});
        chevron.lineTo(right - 5, y + 3);
        chevron.lineTo(right, y - 2);
        figure.add(Shape{chevron, {}, colours.muted, 1.2});
        right -= 22;
        figure.group().hotspots.push_back({.rect = box, .choosesClass = trial.letter == "B"});
    }
    if (!isRollout && area.width() > 170)
        right -= figure.text({right, y}, input.scoreText(input.run->scores[trial.classIndex]), pane.muted(14),
                             Align::Right) +
                 8;
    figure.text({box.left() + 35, y}, isRollout ? "any class" : input.label(trial.classIndex), pane.strong(14),
                Align::Left, right - box.left() - 35);

    const double legend = pane.hasColourBar ? flatBarHeight + 8 : 0;
    const PhotoFrame frame{fitted(PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen),
                                  area.adjusted(0, 40, 0, -legend), Qt::AlignTop),
                           input.geometry(), PhotoFrame::Extent::Seen};
    const ColourScale scale = colourScale(trial.map, input.spec, Look::Heat);
    drawMap(pane, frame, trial.map, scale, 6);
    sayIfAllZero(pane, frame.rect, trial.map);
    if (pane.hasColourBar) {
        const bool hides = std::ranges::count(trial.map.hidden, true) > 0 && area.width() > 270;
        drawFlatBar(pane, {area.left(), frame.rect.bottom() + 8, area.width(), 0}, scale,
                    methodName(trial.method) + (hides ? ", scratch crossed" : ""), valueFormat(trial.map));
    }
    if (pane.isLive)
        figure.group().hotspots.push_back({frame.rect, patchReadOut(input, frame, trial.map, trial.map.hidden)});
}

void drawCurves(const Pane& pane, const std::vector<Trial>& trials, const QRectF& card)
{
    Figure& figure = pane.figure;
    const ViewInput& input = pane.input;
    const Theme& colours = pane.colours;
    const bool inserts = input.spec.inserts;
    const QRectF inside = drawCard(pane, card);
    const double row = inside.height() > 260 ? 23 : 18;
    const double tableTop = inside.bottom() - row * double(trials.size() + 1) + 6;
    figure.text({inside.left(), inside.top() + 7}, inserts ? "Insertion test" : "Deletion test", pane.strong(14));
    figure.text({inside.left(), inside.top() + 27},
                QString("%1 of “%2”").arg(capitalised(input.scoreName()), input.label(input.at.classes[0])),
                pane.muted(), Align::Left, inside.width());
    std::vector<float> scores{input.run->scores[input.at.classes[0]]};
    for (const Trial& trial : trials)
        scores.insert(scores.end(), trial.curve.begin(), trial.curve.end());
    Axis patches = Axis::probability();
    patches.ticks = {0, 1};
    patches.title = inserts ? "patches inserted" : "patches deleted";
    const Chart chart =
        Chart::draw(pane, {QPointF(inside.left(), inside.top() + 42), QPointF(inside.right(), tableTop - 4)}, patches,
                    Axis::ofScores(input.run->shape().scoring, scores));
    const double now = double(input.spec.step) / curveSteps;
    figure.line(chart.at(now, chart.y.from), chart.at(now, chart.y.to), colours.edge);

    const double heading = figure.text({inside.right(), tableTop + row / 2},
                                       inserts ? "Area (higher is better)" : "Area (lower is better)", pane.muted(),
                                       Align::Right, inside.width());
    figure.text({inside.left(), tableTop + row / 2}, "Order", pane.muted(), Align::Left, inside.width() - heading - 6);
    for (auto index = trials.size(); index-- > 0;) {
        const Trial& trial = trials[index];
        const bool isRandom = trial.letter.isEmpty();
        const QColor colour = isRandom ? colours.muted : index == 0 ? colours.accent : colours.text;
        const double width = index == 0 ? 2.5 : 1.5;
        QPolygonF points;
        for (const float score : trial.curve)
            points << QPointF(double(points.size()) / curveSteps, score);
        if (index == 0)
            chart.fillUnder(figure, points, withAlpha(colours.accent, 0.15));
        chart.line(figure, points, colour, width, isRandom);
        chart.dots(figure, points.mid(input.spec.step, 1), 4.5, colour, colours.panel);

        const double y = tableTop + row * (double(index) + 1.5);
        figure.line({inside.left(), y}, {inside.left() + 24, y}, colour, width, isRandom);
        figure.text({inside.left() + 34, y}, isRandom ? "At random" : "By map " + trial.letter, pane.plain(14));
        figure.text({inside.right(), y}, trial.isComplete() ? QString::number(areaUnder(trial.curve), 'f', 2) : "…",
                    pane.strong(14), Align::Right);
    }
    figure.group().hotspots.push_back({chart.rect, nullptr, [chart](Scene& scene, QPointF point) {
                                           scene.figure.step = qRound(chart.valuesAt(point).x() * curveSteps);
                                       }});
}

void drawWhatItSaw(const Pane& pane, const Trial& trial, const QRectF& card)
{
    Figure& figure = pane.figure;
    const ViewInput& input = pane.input;
    const int step = input.spec.step;
    const bool inserts = input.spec.inserts;
    const QRectF inside = drawCard(pane, card, 11);
    const QRectF space(inside.topLeft(),
                       QSizeF(std::min(inside.height() * 1.2, inside.width() - 150), inside.height()));
    const PhotoFrame frame{fitted(PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen), space, Qt::AlignLeft),
                           input.geometry(), PhotoFrame::Extent::Seen};
    drawInput(pane, frame, input.run->spec.experiments, missingPatches(trial.order, step, inserts));
    const PatchSet chosen = missingPatches(trial.order, step, false);
    drawOutline(figure, frame, chosen, mark::query);

    const double x = frame.rect.right() + 14;
    const double room = inside.right() + 4 - x;
    const int target = input.at.classes[0];
    const bool roomy = inside.height() > 96;
    figure.text({x, inside.top() + 10},
                trial.letter.isEmpty() ? QString("A random %1%").arg(10 * step)
                                       : QString("Top %1% of map %2").arg(10 * step).arg(trial.letter),
                pane.strong(14), Align::Left, room);
    if (roomy)
        figure.text({x, inside.top() + 30},
                    countText(std::ranges::count(chosen, true), "patch", "patches") +
                        (inserts ? " inserted" : " deleted"),
                    pane.muted(), Align::Left, room);
    figure.text({x, inside.bottom() - (roomy ? 39 : 32)},
                step < int(trial.curve.size()) ? input.scoreText(trial.curve[step]) : "…", pane.strong(roomy ? 32 : 24),
                Align::Left, room);
    const QString was = "was " + input.scoreText(input.run->scores[target]);
    const QString named = "“" + input.label(target) + "”, " + was;
    figure.text({x, inside.bottom() - 8}, textWidth(named, pane.muted()) <= room ? named : "class A, " + was,
                pane.muted(), Align::Left, room);
}

class DeletionView : public View {
public:
    DeletionView()
        : View({.name = "deletion",
                .label = "Test",
                .page = Page::Explain,
                .settings = mapSettings(
                    {setting::classNames, setting::classIndices, setting::methods, setting::inserts, setting::step}),
                .mainControls = {setting::methods, setting::inserts, setting::opacity},
                .axis = patchShareAxis(),
                .unsuitable = lacksClasses,
                .comparesTwo = true})
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        Selection at = View::defaults(access, run, spec);
        at.hidesScratch = spec.methods.empty() || std::ranges::any_of(spec.methods, analyses::hidesScratch);
        return at;
    }

    Caption caption(const ViewInput& input) const override
    {
        const std::vector<Method>& methods = input.spec.methods;
        const Method method = methods.empty() ? Method::Relevance : methods[0];
        return {
            methods.size() > 1 ? "Two methods"
                               : QStringList{"Class relevance", "Grad-CAM", "Attention rollout"}[int(method)],
            methods.size() > 1 || method == Method::Rollout ? "put to the test"
            : input.at.classes.size() > 1                   ? "two classes, put to the test"
                                                            : "put to the test",
            input.spec.inserts
                ? "If a map is right, its bright patches should bring class A back sooner than random ones do."
                : "If a map is right, deleting its bright patches should hurt class A sooner than deleting at random.",
            "Grey holes are new to the model, so a steep curve supports a map but does not prove it."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const std::vector<Trial> trials = trialsOf(pane.input);
        const int count = int(trials.size());
        const bool wide = area.width() >= 740;
        const double gap = wide ? 20 : 12;
        const int columns = wide ? count : count - 1;
        const double width = std::floor((area.width() + gap) / columns - gap);
        const double aspect = PhotoFrame::aspect(pane.input.geometry(), PhotoFrame::Extent::Seen);
        const double natural = std::ceil(width / aspect) + mapChrome;
        const double cards =
            wide ? std::clamp(area.height() - 16 - std::max(natural, 300.0), area.height() > 480 ? 134.0 : 92.0,
                              std::clamp(0.3 * area.height(), 92.0, 190.0))
                 : 0;
        const double upper = std::floor(wide ? area.height() - 16 - cards
                                             : std::min(natural, std::max(0.45 * area.height(), area.height() - 200)));

        pane.figure.startGroup(area);
        for (int i = 0; i < count; ++i) {
            const QRectF column(area.left() + i * (width + gap), area.top(), width, upper);
            if (i < count - 1)
                drawTrialMap(pane, trials[i], column);
            else
                drawCurves(pane, trials, wide ? column : area.adjusted(0, upper + 6, 0, 0));
            if (wide)
                drawWhatItSaw(pane, trials[i], {column.left(), column.bottom() + 16, width, std::floor(cards)});
        }
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        return std::ceil(width / 2 / PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen)) + mapChrome + 290;
    }

    RawValues values(const ViewInput& input) const override
    {
        const std::vector<Trial> trials = trialsOf(input);
        RawValues raw{{"order", "step"}, {int(trials.size()), curveSteps + 1}};
        for (const Trial& trial : trials)
            raw.values.insert(raw.values.end(), trial.curve.begin(), trial.curve.end());
        return raw;
    }

private:
    static constexpr double mapChrome = 48 + flatBarHeight;
};

} // namespace

const View& deletionView()
{
    static const DeletionView view;
    return view;
}

} // namespace vitrine
