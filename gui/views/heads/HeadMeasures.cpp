#include "gui/views/heads/HeadMeasures.h"

#include "gui/views/Analyses.h"
#include "gui/views/HeadWords.h"

#include <cmath>

namespace vitrine {

std::vector<Measure> measuresOf(const ViewInput& input, const HeadMaps& heads)
{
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
        const double highest = std::max(1e-12F, std::ranges::max(measure.values));
        for (int head = 0; head < int(measure.values.size()); ++head) {
            const double length = std::max(1.5, bars.height() * measure.values[head] / highest);
            pane.figure.box({bars.left() + head * pitch, bars.bottom() - length, 0.72 * pitch, length}, 1.5,
                            head == selected ? colours.accent : withAlpha(colours.edge, 0.55));
        }
        top += height;
    }
}

} // namespace vitrine
