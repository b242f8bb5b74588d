#pragma once

#include "gui/engine/models/RunVotes.h"
#include "gui/views/View.h"

// The parts of the views of votes.
namespace vitrine {

/// Class B, where the user chose one to set against class A.
inline std::optional<int> opposedClass(const ViewInput& input)
{
    return input.spec.classCount() > 1 && input.at.classes.size() > 1 ? std::optional(input.at.classes[1])
                                                                      : std::nullopt;
}

/// To two decimals, as the parts of a sum are written: "+3.61", "−0.20", "0.00"
inline QString voteText(double vote, bool hasPlus = true)
{
    const QString digits = QString::number(std::abs(vote), 'f', 2);
    return (digits == "0.00" ? "" : vote < 0 ? "−" : hasPlus ? "+" : "") + digits;
}

inline const QString directEffectsCaveat =
    QStringLiteral("These are direct effects only: a head that works through later layers gets little credit.");

/// A cell for each head and MLP, and beside them the running total.
void drawVoteChart(const Pane& pane, const Votes& votes, const QRectF& area);

/// The selected head: the patches that it took its vote from, and the classes that it favours.
void drawVotingHead(const Pane& pane, const Votes& votes, const QRectF& area);

} // namespace vitrine
