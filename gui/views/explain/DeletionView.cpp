#include "gui/draw/Chart.h"
#include "gui/draw/Marks.h"
#include "gui/engine/models/Explanations.h"
#include "gui/engine/models/OwnMap.h"
#include "gui/views/Analyses.h"
#include "gui/views/MapView.h"
#include "gui/views/parts/ColourBar.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

/// One way to rank the patches, and class A's score as they go or come.
struct Trial {
    QString letter;               ///< Empty for the random order, which has no map.
    std::optional<Method> method; ///< The user's own map has none.
    int classIndex = 0;
    PatchMap map;
    std::vector<int> order;
    std::vector<float> curve; ///< The curve goes as far as it is known.

    QString name() const { return method ? methodName(*method) : "your map"; }
    bool hasClass() const { return method && method != Method::Rollout; }
    bool isComplete() const { return curve.size() == curveSteps + 1; }
};

/// The maps, then the random order.
std::vector<Trial> trialsOf(const ViewInput& input)
{
    const FigureSpec& spec = input.spec;
    const std::vector<int>& classes = input.at.classes;
    const Method first = spec.methods.empty() ? usualMethod(input.run->shape()) : spec.methods[0];
    std::vector<Trial> trials{{"A", first, classes[0]}};
    if (!spec.mapFile.isEmpty())
        trials.push_back({"B"});
    else if (spec.methods.size() > 1)
        trials.push_back({"B", spec.methods[1], spec.classCount() > 1 ? classes[1] : classes[0]});
    else if (first != Method::Rollout && classes.size() > 1)
        trials.push_back({"B", first, classes[1]});
    for (Trial& trial : trials) {
        trial.map = trial.method ? analyses::explanation(input, *trial.method, trial.classIndex)
                                 : ownMapOf(input.access, *input.run, spec.mapFile);
        trial.order = deletionOrder(input.access, *input.run, trial.map);
    }
    trials.push_back({.order = randomOrder(input.access, *input.run)});

    // Step by step across the curves, so that they grow together.
    std::vector<PatchSet> sets;
    for (int step = 0; step <= curveSteps; ++step)
        for (const Trial& trial : trials)
            sets.push_back(missingPatches(trial.order, step, spec.inserts));
    const std::vector<std::optional<float>> points = scoresWithout(input.access, input.run, sets, classes[0]);
    for (std::size_t index = 0; index < trials.size(); ++index)
        for (std::size_t at = index; at < points.size() && points[at]; at += trials.size())
            trials[index].curve.push_back(*points[at]);
    return trials;
}

/// Returns the method, and where two trials explain different classes, the class too: by its letter if `room` is short.
QString trialName(const ViewInput& input, const std::vector<Trial>& trials, const Trial& trial, double room)
{
    QString method = capitalised(trial.name());
    if (!trial.hasClass() || !trials[1].hasClass() || trials[0].classIndex == trials[1].classIndex)
        return method;
    const QString named = method + ": " + input.label(trial.classIndex);
    return textWidth(named, {14, {}, QFont::DemiBold}) <= room ? named : method + " (" + trial.letter + ')';
}

bool hasCrosses(const Trial& trial)
{
    return std::ranges::count(trial.map.hidden, true) > 0;
}

/// Above and below a map: its class, its colour bar, and what its crosses mean.
double mapChrome(const std::vector<Trial>& trials, bool hasColourBar)
{
    return 40 + (hasColourBar ? 8 + flatBarHeight + (std::ranges::any_of(trials, hasCrosses) ? 16 : 0) : 0);
}

void drawTrialMap(const Pane& pane, const Trial& trial, const QRectF& area, double chrome)
{
    Figure& figure = pane.figure;
    const ViewInput& input = pane.input;
    const Theme& colours = pane.colours;
    const QRectF box(area.topLeft(), QSizeF(area.width(), 32));
    const double y = box.center().y();
    figure.box(box, 6, colours.field);
    figure.chip({box.left() + 6, y - 10.5}, trial.letter, {13, colours.accent, QFont::DemiBold}, colours.tint);
    double right = box.right() - 10;
    if (pane.isLive && trial.hasClass()) {
        QPainterPath chevron({right - 10, y - 2});
        chevron.lineTo(right - 5, y + 3);
        chevron.lineTo(right, y - 2);
        figure.add(Shape{chevron, {}, colours.muted, 1.2});
        right -= 22;
        figure.group().hotspots.push_back({.rect = box, .choosesClass = trial.letter == "B"});
    }
    if (trial.hasClass() && area.width() > 170)
        right -= figure.text({right, y}, input.scoreText(input.run->scores[trial.classIndex]), pane.muted(14),
                             Align::Right) +
                 8;
    figure.text({box.left() + 35, y},
                trial.hasClass() ? input.label(trial.classIndex)
                : trial.method   ? "any class"
                                 : "your map",
                pane.strong(14), Align::Left, right - box.left() - 35);

    const PhotoFrame frame{fitted(PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen),
                                  area.adjusted(0, 40, 0, 40 - chrome), Qt::AlignTop),
                           input.geometry(), PhotoFrame::Extent::Seen};
    const ColourScale scale = colourScale(trial.map, input.spec, Look::Heat);
    drawMap(pane, frame, trial.map, scale, 6);
    sayIfAllZero(pane, frame.rect, trial.map);
    if (pane.hasColourBar) {
        drawFlatBar(pane, {area.left(), frame.rect.bottom() + 8, area.width(), 0}, scale, trial.name(),
                    valueFormat(trial.map));
        if (hasCrosses(trial))
            figure.text({area.center().x(), frame.rect.bottom() + flatBarHeight + 16}, crossesKey(area.width()),
                        pane.muted(), Align::Centre);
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
        figure.text({inside.left() + 34, y},
                    isRandom ? "At random" : trialName(input, trials, trial, inside.width() - 74), pane.plain(14),
                    Align::Left, inside.width() - 70);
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
    // The words go wherever they leave the larger picture.
    const double aspect = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen);
    const QRectF beside = fitted(aspect, inside.adjusted(0, 0, -150, 0), Qt::AlignLeft);
    const QRectF above = fitted(aspect, inside.adjusted(0, 0, 0, -84));
    const bool isBeside = beside.width() >= above.width();
    const PhotoFrame frame{isBeside ? beside : above, input.geometry(), PhotoFrame::Extent::Seen};
    drawInput(pane, frame, input.run->spec.experiments, missingPatches(trial.order, step, inserts));
    const PatchSet chosen = missingPatches(trial.order, step, false);
    drawOutline(figure, frame, chosen, mark::query);

    const QRectF words = isBeside ? QRectF(QPointF(frame.rect.right() + 14, inside.top()), inside.bottomRight())
                                  : inside.adjusted(0, inside.height() - 76, 0, 0);
    const double x = words.left();
    const double room = words.width() + 4;
    const int target = input.at.classes[0];
    const bool roomy = words.height() > 96;
    figure.text({x, words.top() + 10},
                trial.letter.isEmpty() ? QString("A random %1%").arg(10 * step)
                                       : QString("Top %1% of map %2").arg(10 * step).arg(trial.letter),
                pane.strong(14), Align::Left, room);
    if (roomy)
        figure.text({x, words.top() + 30},
                    countText(std::ranges::count(chosen, true), "patch", "patches") +
                        (inserts ? " inserted" : " deleted"),
                    pane.muted(), Align::Left, room);
    figure.text({x, words.bottom() - (roomy ? 39 : 32)},
                step < int(trial.curve.size()) ? input.scoreText(trial.curve[step]) : "…", pane.strong(roomy ? 32 : 24),
                Align::Left, room);
    const QString was = "was " + input.scoreText(input.run->scores[target]);
    const QString named = "“" + input.label(target) + "”, " + was;
    figure.text({x, words.bottom() - 8}, textWidth(named, pane.muted()) <= room ? named : "class A, " + was,
                pane.muted(), Align::Left, room);
}

/// Each map, and then the chart, above what the model saw in that order. Where `area` is narrow: the maps above the
/// chart.
void drawInColumns(const Pane& pane, const std::vector<Trial>& trials, const QRectF& area)
{
    const int count = int(trials.size());
    const bool wide = area.width() >= 740;
    const double gap = wide ? 20 : 12;
    const double width = std::floor((area.width() + gap) / (wide ? count : count - 1) - gap);
    const double chrome = mapChrome(trials, pane.hasColourBar);
    const double natural =
        std::ceil(width / PhotoFrame::aspect(pane.input.geometry(), PhotoFrame::Extent::Seen)) + chrome;
    const double upper =
        std::floor(wide ? std::min(std::max(natural, 300.0), area.height() - 16 - (area.height() > 480 ? 134 : 92))
                        : std::min(natural, std::max(0.45 * area.height(), area.height() - 270)));
    for (int i = 0; i < count; ++i) {
        const QRectF column(area.left() + i * (width + gap), area.top(), width, upper);
        if (i < count - 1)
            drawTrialMap(pane, trials[i], column, chrome);
        else
            drawCurves(pane, trials, wide ? column : area.adjusted(0, upper + 6, 0, 0));
        if (wide)
            drawWhatItSaw(pane, trials[i],
                          {column.left(), column.bottom() + 16, width, std::floor(area.height() - 16 - upper)});
    }
}

/// Two maps of that size across the top, and all else in one row below.
void drawMapsAbove(const Pane& pane, const std::vector<Trial>& trials, const QRectF& area, QSizeF picture)
{
    const double chrome = mapChrome(trials, pane.hasColourBar);
    const double left = std::round(area.center().x() - picture.width() - 10);
    for (const int i : {0, 1})
        drawTrialMap(pane, trials[i],
                     {left + i * (picture.width() + 20), area.top(), picture.width(), picture.height() + chrome},
                     chrome);
    const QRectF row(QPointF(left, area.top() + picture.height() + chrome + 12),
                     QPointF(left + 2 * picture.width() + 20, area.bottom()));
    const double pitch = std::floor(0.21 * row.width());
    for (const int i : {0, 1, 2})
        drawWhatItSaw(pane, trials[i], {row.left() + i * pitch, row.top(), pitch - 12, row.height()});
    drawCurves(pane, trials, row.adjusted(3 * pitch, 0, 0, 0));
}

class DeletionView : public View {
public:
    DeletionView()
        : View({.name = "deletion",
                .label = "Test",
                .page = Page::Explain,
                .settings = mapSettings({setting::classNames, setting::classIndices, setting::methods, setting::mapFile,
                                         setting::inserts, setting::step}),
                .mainControls = {setting::methods, setting::inserts, setting::opacity},
                .axis = patchShareAxis(),
                .unsuitable = lacksClasses,
                .comparesTwo = true,
                .usesGradients = true,
                .needs = Needs::Nothing})
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        Selection at = View::defaults(access, run, spec);
        at.hidesHighNorm = spec.methods.empty() || std::ranges::any_of(spec.methods, hidesHighNorm);
        return at;
    }

    QString whyUnavailable(const ViewInput& input) const override
    {
        if (!input.spec.mapFile.isEmpty() && input.spec.methods.size() > 1)
            return "Your map takes the place of the second method, so there is room for only one.";
        return analyses::whyMethodFails(input);
    }

    Caption caption(const ViewInput& input) const override
    {
        const std::vector<Method>& methods = input.spec.methods;
        const Method method = methods.empty() ? usualMethod(input.run->shape()) : methods[0];
        const bool hasTwo = methods.size() > 1 || !input.spec.mapFile.isEmpty();
        return {hasTwo ? "Two methods"
                       : QStringList{"Class relevance", "Grad-CAM", "Attention rollout", "Vote map"}[int(method)],
                {!hasTwo && method != Method::Rollout && input.at.classes.size() > 1 ? "two classes" : "",
                 input.spec.inserts ? "insertion test" : "deletion test"},
                input.spec.inserts
                    ? "If a map is right, inserting its highest patches should raise class A's score sooner "
                      "than random ones do."
                    : "If a map is right, deleting its highest patches should lower class A's score sooner "
                      "than deleting at random.",
                "Grey patches are unlike any photo, so a steep curve supports a map but does not prove it."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const std::vector<Trial> trials = trialsOf(pane.input);
        const QSizeF half((area.width() - 20) / 2, area.height() - mapChrome(trials, pane.hasColourBar) - 300);
        const QSizeF large =
            fitted(PhotoFrame::aspect(pane.input.geometry(), PhotoFrame::Extent::Seen), {QPointF(), half}).size();
        pane.figure.startGroup(area);
        if (trials.size() == 3 && large.width() >= std::max(440.0, 1.1 * (area.width() - 40) / 3))
            drawMapsAbove(pane, trials, area, large);
        else
            drawInColumns(pane, trials, area);
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        return std::ceil(width / 2 / PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen)) +
               mapChrome(trialsOf(input), true) + 290;
    }

    RawValues values(const ViewInput& input) const override
    {
        const std::vector<Trial> trials = trialsOf(input);
        RawValues raw{{"order", "step"}, {int(trials.size()), curveSteps + 1}};
        for (const Trial& trial : trials)
            raw.values.insert(raw.values.end(), trial.curve.begin(), trial.curve.end());
        return raw;
    }
};

} // namespace

const View& deletionView()
{
    static const DeletionView view;
    return view;
}

} // namespace vitrine
