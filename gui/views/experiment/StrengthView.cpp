#include "core/model/Model.h"
#include "gui/draw/Card.h"
#include "gui/draw/InputImage.h"
#include "gui/engine/models/Strengths.h"
#include "gui/views/folder/FolderView.h"
#include "gui/views/parts/Pointer.h"
#include "gui/views/parts/StrengthChart.h"

namespace vitrine {
namespace {

/// What the model was given, and its scores, at each strength.
struct StrengthCurve {
    std::vector<QImage> inputs;
    std::vector<std::vector<float>> scores;

    std::size_t bytes() const { return totalBytes(inputs, scores); }
};

std::shared_ptr<const StrengthCurve> strengthCurveOf(const ViewInput& input)
{
    const auto run = tryPlanRun(input.access, withoutVaried(input));
    if (!run)
        throw Pending();
    const Distortion kind = variedIn(input);
    return input.access.require(cacheKey("strengths", run->readOutKey, int(kind)), [=](CacheAccess& waiting) {
        const Model& model = *run->model->model;
        StrengthCurve curve;
        const Matrix logits = model.readout.classify(featuresByStrength(
            model, run->photo->pixels, run->spec, kind, waiting.progress(),
            [&](const ModelInput& seen) { curve.inputs.push_back(imageOfPixels(seen.pixels, model.recipe)); }));
        for (const auto row : logits.rowwise())
            curve.scores.push_back(scoresOf({row.begin(), row.end()}, model.shape.scoring));
        return curve;
    });
}

/// The input at a few strengths, each above the model's answer to it.
void drawStrengthStrip(const Pane& pane, const QRectF& area, const StrengthCurve& curve, int count)
{
    const Distortion kind = variedIn(pane.input);
    const double pitch = (area.width() + 8) / count;
    for (int i = 0; i < count; ++i) {
        const int point = i * (strengthPoints - 1) / (count - 1);
        const QImage& image = curve.inputs[point];
        const QRectF rect = fitted(double(image.width()) / image.height(),
                                   {area.left() + i * pitch, area.top(), pitch - 8, area.height() - 38});
        pane.figure.add(Picture{rect, 5, {{image, rect, Picture::Kind::Photo}}});
        pane.figure.chip(rect.topLeft() + QPointF(4, 4), infoOf(kind).strengthText(strengthAt(kind, point)),
                         {12, mark::hover, QFont::Medium}, withAlpha(mark::keyline, 0.75));
        const int top = pane.input.run->isRaw() ? pane.input.at.classes[0] : ranking(curve.scores[point])[0];
        pane.figure.text({rect.center().x(), rect.bottom() + 13}, pane.input.label(top),
                         top == pane.input.at.classes[0] ? pane.plain() : pane.strong(), Align::Centre, pitch - 8);
        pane.figure.text({rect.center().x(), rect.bottom() + 30}, pane.input.scoreText(curve.scores[point][top]),
                         pane.muted(), Align::Centre);
    }
}

class StrengthView : public View {
public:
    StrengthView()
        : View({.name = "strength",
                .label = "Strength",
                .page = Page::Experiment,
                .settings = {setting::varied, setting::classNames, setting::classIndices},
                .unsuitable = lacksClasses,
                .followsOne = true,
                .needs = Needs::Nothing})
    {
    }

    RunSpec baseRun(RunSpec spec) const override { return spec.withoutExperiments(); }

    Caption caption(const ViewInput& input) const override
    {
        return {"Strength",
                {input.forClassPhrases().list()[0], strengthPhrases(input)},
                "The line is the class's " + input.scoreName() +
                    " on this one photo, and under each picture is the model's answer to it.",
                strengthCaveat(input)};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const auto curve = strengthCurveOf(pane.input);
        const int count = area.width() >= 560 ? 6 : 3;
        const double strip = std::floor(std::min((area.width() + 8) / count - 8, 0.3 * area.height())) + 38;
        drawStrengthStrip(pane, area.adjusted(0, area.height() - strip, 0, 0), *curve, count);

        std::vector<float> scores;
        for (const std::vector<float>& all : curve->scores)
            scores.push_back(all[pane.input.at.classes[0]]);
        const QRectF inside = drawCard(pane, area.adjusted(0, 0, 0, -strip - 12), area.width() > 600 ? 16 : 10);
        const Chart chart = drawStrengthChart(pane, inside.adjusted(0, 6, 0, 0),
                                              Axis::ofScores(pane.input.run->shape().scoring, scores));
        QPolygonF points;
        for (const float score : scores)
            points << QPointF(strengthAt(variedIn(pane.input), int(points.size())), score);
        chart.fillUnder(pane.figure, points, withAlpha(pane.colours.accent, 0.15));
        chart.line(pane.figure, points, pane.colours.accent, 2.5);
        chart.dots(pane.figure, points, 3.5, pane.colours.accent, pane.colours.panel);
        for (const bool isLast : {false, true}) {
            const QPointF end = isLast ? points.last() : points.first();
            const QPointF dot = chart.at(end.x(), end.y());
            const bool rises = points[isLast ? points.size() - 2 : 1].y() > end.y();
            const bool isBelow = dot.y() < chart.rect.top() + 26 || (rises && dot.y() < chart.rect.bottom() - 26);
            pane.figure.text(dot + QPointF(isLast ? -8 : 14, isBelow ? 16 : -14), pane.input.scoreText(float(end.y())),
                             pane.strong(), isLast ? Align::Right : Align::Left);
        }
    }

    double heightFor(const ViewInput&, double width) const override { return 280 + std::ceil(width / 3); }

    RawValues values(const ViewInput& input) const override
    {
        RawValues table = emptyTable({"distortion", "strength", "score"}, 2);
        const auto curve = strengthCurveOf(input);
        for (const std::vector<float>& scores : curve->scores)
            addRow(table, {infoOf(variedIn(input)).flag},
                   {float(strengthAt(variedIn(input), table.shape[0])), scores[input.at.classes[0]]});
        return table;
    }
};

} // namespace

const View& strengthView()
{
    static const StrengthView view;
    return view;
}

} // namespace vitrine
