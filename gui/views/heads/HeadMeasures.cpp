#include "gui/views/heads/HeadMeasures.h"

#include "gui/views/Analyses.h"
#include "gui/views/HeadWords.h"
#include "gui/views/explain/VoteParts.h"

#include <cmath>

namespace vitrine {
namespace {

/// The pooling query has no place in the photo, so it has no distance.
std::vector<Measure> poolingMeasures(const ViewInput& input, const HeadMaps& heads)
{
    std::vector<Measure> measures{
        {"Entropy", "of this query", {}, [](double v) { return QString::number(v, 'f', 1) + " bits"; }},
        {"On high-norm tokens", "of any layer", {}, probabilityText}};
    const PatchSet highNorm = analyses::selectedHighNorm(input);
    for (const PatchMap& map : heads.maps) {
        float entropy = 0;
        for (const float share : map.values)
            entropy -= share > 0 ? share * std::log2(share) : 0;
        measures[0].values.push_back(entropy);
        measures[1].values.push_back(map.sumOver(highNorm));
    }
    return measures;
}

} // namespace

std::vector<float> layerVotesOf(const ViewInput& input)
{
    if (lacksVotes(*input.run->model))
        return {};
    const auto parts = votesOf(input.access, input.run, input.at.classes[0], opposedClass(input));
    std::vector<float> values(parts->heads);
    for (int head = 0; head < parts->heads; ++head)
        values[head] = parts->ofHead({input.at.layer, head});
    return values;
}

std::vector<Measure> measuresOf(const ViewInput& input, const HeadMaps& heads)
{
    if (input.at.isPool)
        return poolingMeasures(input, heads);
    std::vector<Measure> measures{
        {"Distance", "mean over queries", {}, [](double v) { return QString::number(v, 'f', 0) + " px"; }},
        {"Entropy", "mean over queries", {}, [](double v) { return QString::number(v, 'f', 1) + " bits"; }}};
    for (const HeadStatistics& head : analyses::statistics(input, input.at.layer)) {
        measures[0].values.push_back(head.distance);
        measures[1].values.push_back(head.entropy);
    }
    if (const PrefixTokens& prefix = input.geometry().prefix; prefix.count() > 0) {
        measures.push_back({(looksAt(input) ? "On " : "From ") + prefixName(prefix),
                            looksAt(input) ? "from this query" : "to this query",
                            {},
                            probabilityText});
        for (const PatchMap& map : heads.maps)
            measures.back().values.push_back(map.elsewhere);
    }
    if (std::vector<float> parts = layerVotesOf(input); !parts.empty()) {
        // The likeliest class is not named: a slide may ask what it is.
        const QString scope = opposedClass(input)           ? "for class A over class B"
                              : input.spec.classCount() > 0 ? "for “" + input.label(input.at.classes[0]) + "”"
                                                            : "for the top class";
        measures.insert(measures.begin(),
                        {"Vote", scope, std::move(parts), [](double v) { return voteText(v); }, true});
    }
    return measures;
}

void drawMeasures(const Pane& pane, const std::vector<Measure>& measures, int selected, const QRectF& card)
{
    const Theme& colours = pane.colours;
    pane.figure.box(card, 10, colours.panel, colours.line);
    const double height = card.height() / double(measures.size());
    const bool roomy = height >= 44;
    double top = card.top();
    for (const Measure& measure : measures) {
        if (top > card.top())
            pane.figure.line({card.left(), std::round(top) + 0.5}, {card.right(), std::round(top) + 0.5}, colours.line);
        const double middle = top + height / 2;
        const double barsWidth = std::min(std::max(card.width() - 264, 48.0), 0.32 * card.width());
        const double barsHeight = std::min(36.0, height - 14);
        const QRectF bars(card.right() - 16 - barsWidth, middle - barsHeight / 2, barsWidth, barsHeight);
        const double value = pane.figure.text({bars.left() - 16, middle}, measure.format(measure.values[selected]),
                                              pane.strong(roomy && card.width() > 380 ? 20 : 16), Align::Right);
        const double room = bars.left() - 22 - value - card.left() - 16;
        pane.figure.text({card.left() + 16, middle - (roomy ? 9 : 0)}, measure.name,
                         pane.strong(card.width() > 380 ? 14 : 13), Align::Left, room);
        if (roomy)
            pane.figure.text({card.left() + 16, middle + 10}, measure.scope, pane.muted(), Align::Left, room);

        const double pitch = bars.width() / double(measure.values.size());
        const double lowest = std::min(0.0F, std::ranges::min(measure.values));
        const double unit = bars.height() / (std::max(1e-12F, std::ranges::max(measure.values)) - lowest);
        const double zero = bars.bottom() + lowest * unit;
        for (int head = 0; head < int(measure.values.size()); ++head) {
            const float own = measure.values[head];
            const double length = std::max(1.5, std::abs(own) * unit);
            pane.figure.box({bars.left() + head * pitch, own < 0 ? zero : zero - length, 0.72 * pitch, length}, 1.5,
                            head == selected ? colours.accent : withAlpha(colours.edge, 0.55));
        }
        if (measure.sorts && pane.isLive) {
            const QRectF row(card.left(), top, card.width(), height);
            const Hover hover{.anchor = bars,
                              .heading = "What this head added to the logit",
                              .value = measure.format(measure.values[selected]),
                              .note = pane.input.spec.sortsByVote ? "Click to sort the heads by number"
                                                                  : "Click to sort the heads by it"};
            pane.figure.group().hotspots.push_back(
                {row, [hover](QPointF) { return Hover(hover); },
                 [](Scene& scene, QPointF) { scene.figure.sortsByVote = !scene.figure.sortsByVote; }});
        }
        top += height;
    }
}

} // namespace vitrine
