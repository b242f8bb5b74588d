#include "gui/views/explain/VoteParts.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double voteCardGap = 14;
constexpr double votingHeadHeight = 230; ///< Under the chart.

/// Class A's, or its lead over class B.
std::shared_ptr<const Votes> shownVotes(const ViewInput& input)
{
    return votesOf(input.access, input.run, input.at.classes[0], opposedClass(input));
}

class VotesView : public View {
public:
    VotesView()
        : View({.name = "votes",
                .label = "Votes",
                .page = Page::Explain,
                .settings = {setting::classNames, setting::classIndices, setting::layer, setting::head,
                             setting::rootScale, setting::look, setting::opacity, setting::grid, setting::simple},
                .mainControls = {setting::rootScale, setting::opacity},
                .axis = layerAxis(),
                .unsuitable = lacksVotes,
                .showsSingleHeads = true,
                .showsVotes = true})
    {
    }

    /// The head with the largest vote, within the layer if one is chosen.
    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        Selection at = View::defaults(access, run, spec);
        if (spec.head != 0 || !suits(*run->model))
            return at;
        const ViewInput input{access, run, spec, applyChoices(at, spec, *run, OutOfRange::Clamp)};
        const auto parts = shownVotes(input);
        HeadId best{input.at.layer, 0};
        for (int layer = 0; layer < parts->layers(); ++layer)
            for (int head = 0; head < parts->heads && (spec.layer == 0 || layer == input.at.layer); ++head)
                if (parts->ofHead({layer, head}) > parts->ofHead(best))
                    best = {layer, head};
        at.layer = best.layer;
        at.head = best.head;
        return at;
    }

    Caption caption(const ViewInput& input) const override
    {
        const int target = input.at.classes[0];
        if (const auto opposed = opposedClass(input))
            return {"Votes", QString("why “%1” and not “%2”").arg(input.label(target), input.label(*opposed)),
                    "Each cell is what one head or MLP added to class A's lead over class B: red for A, and blue for "
                    "B. Before rounding, the parts sum to that lead exactly.",
                    directEffectsCaveat};
        return {
            "Votes", input.forClassPhrases(),
            QString("Each cell is what one head or MLP added to the class's %1: red for it, and blue against. Before "
                    "rounding, the parts sum to the %1 exactly.")
                .arg(input.run->isRaw() ? "output" : "logit"),
            directEffectsCaveat};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const auto parts = shownVotes(pane.input);
        QRectF chart = area;
        QRectF head;
        if (area.width() >= 700) {
            head = area.adjusted(std::round(0.64 * area.width()), 0, 0, 0);
            chart.setRight(head.left() - voteCardGap);
        } else if (area.height() >= 2.2 * votingHeadHeight) { // Less leaves room for the chart alone.
            head = area.adjusted(0, area.height() - votingHeadHeight, 0, 0);
            chart.setBottom(head.top() - voteCardGap);
        }
        pane.figure.startGroup(area);
        drawVoteChart(pane, *parts, chart);
        if (!head.isNull())
            drawVotingHead(pane, *parts, head);
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double) const override
    {
        return std::clamp(150.0 + 19 * input.run->shape().layers, 280.0, 620.0) + voteCardGap + votingHeadHeight;
    }

    RawValues values(const ViewInput& input) const override
    {
        const auto parts = shownVotes(input);
        RawValues raw{{"layer", "head"}, {parts->layers(), parts->heads + 1}};
        for (int layer = 0; layer < parts->layers(); ++layer) {
            for (int head = 0; head < parts->heads; ++head)
                raw.values.push_back(parts->ofHead({layer, head}));
            raw.values.push_back(parts->rest[layer]);
        }
        return raw;
    }
};

} // namespace

const View& votesView()
{
    static const VotesView view;
    return view;
}

} // namespace vitrine
