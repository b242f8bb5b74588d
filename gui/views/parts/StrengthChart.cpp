#include "gui/views/parts/StrengthChart.h"

#include "gui/views/parts/AlteredPhoto.h"

namespace vitrine {

Chart drawStrengthChart(const Pane& pane, const QRectF& area, const Axis& scores)
{
    const Distortion kind = variedIn(pane.input);
    const QStringList titles{"Shift, in pixels", "Rotation, in degrees", "Blur, in pixels", "Noise, in levels of 255",
                             "Adversarial step, in levels of 255"};
    const double strongest = infoOf(kind).strongest;
    Chart chart = Chart::draw(pane, area, {.to = strongest, .title = titles[int(kind)]}, scores);
    if (const double now = pane.input.asked.distortions[kind]; now > 0 && now <= strongest)
        pane.figure.line(chart.at(now, scores.from), chart.at(now, scores.to), pane.colours.edge);
    pane.figure.group().hotspots.push_back(
        {chart.rect, nullptr, [=](Scene& scene, QPointF point) {
             scene.figure.varied = kind;
             scene.run.distortions[kind] =
                 std::clamp(qRound(10 * chart.valuesAt(point).x() / strongest), 0, 10) * strongest / 10;
         }});
    return chart;
}

RunSpec withoutVaried(const ViewInput& input)
{
    RunSpec spec = input.asked;
    spec.distortions[variedIn(input)] = 0;
    return spec;
}

Phrases strengthPhrases(const ViewInput& input)
{
    const QStringList nouns{"shift", "rotation", "blur", "noise", "adversarial step"};
    return {"as the " + nouns[int(variedIn(input))] + " grows", experimentPhrases(withoutVaried(input))};
}

QString strengthCaveat(const ViewInput& input)
{
    return variedIn(input) == Distortion::Adversarial
               ? "This is one step, made for each model from its own gradient. Several steps would harm it more."
               : "Models differ in their training as well as their design, so a gap between two need not come from the "
                 "design.";
}

} // namespace vitrine
