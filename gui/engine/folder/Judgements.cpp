#include "gui/engine/folder/Judgements.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace vitrine {
namespace {

constexpr float unsureBelow = 0.6F;

} // namespace

QString Judgements::labelName(int label) const
{
    static const QRegularExpression id("^n?[0-9]+$");
    return isGraded() && id.match(labels[label]).hasMatch() ? classes[truths[label]] : labels.value(label);
}

int Judgements::rightCount() const
{
    return int(std::ranges::count_if(entries, [&](const Entry& entry) { return !isWrong(entry); }));
}

std::vector<Judgements::Entry> Judgements::filtered(const FigureSpec& spec) const
{
    std::vector<Entry> chosen;
    std::ranges::copy_if(entries, std::back_inserter(chosen), [&](const Entry& entry) {
        return (spec.labelled.isEmpty() || labels.value(entry.label) == spec.labelled) &&
               (spec.predicted.isEmpty() || classes.value(entry.guess) == spec.predicted) &&
               (spec.photoFilter != PhotoFilter::Mistakes || isWrong(entry)) &&
               (spec.photoFilter != PhotoFilter::Unsure || (scoring != Scoring::Raw && entry.score < unsureBelow));
    });
    return chosen;
}

void Judgements::sortPart(std::vector<Entry>& chosen, int first, int count, PhotoOrder order,
                          const std::vector<float>& likeness) const
{
    const auto rank = [&](const Entry& entry) -> std::tuple<int, float, int> {
        const float score = std::isnan(entry.score) ? 0 : entry.score;
        switch (order) {
        // The surest mistakes come first, and then the right answers that came closest to being wrong.
        case PhotoOrder::Mistakes: return {int(!isWrong(entry)), isWrong(entry) ? -score : score, entry.photo};
        case PhotoOrder::Confidence: return {0, score, entry.photo};
        case PhotoOrder::Class: return {entry.label >= 0 ? entry.label : entry.guess, -score, entry.photo};
        case PhotoOrder::Likeness: break;
        }
        return {0, -likeness[entry.photo], entry.photo};
    };
    const auto start = chosen.begin() + first;
    std::ranges::nth_element(chosen, start, {}, rank);
    std::ranges::partial_sort(start, start + count, chosen.end(), {}, rank);
}

} // namespace vitrine
