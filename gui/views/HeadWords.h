#pragma once

#include "gui/views/View.h"

// What the views of single heads all say.
namespace vitrine {

inline bool looksAt(const Subject& subject)
{
    return subject.spec.direction == Direction::LooksAt;
}

/// "from row 6, column 6"
inline QString queryPhrase(const Subject& subject)
{
    return (looksAt(subject) ? "from " : "towards ") + tokenName(subject.geometry(), subject.at.token);
}

/// A clause, without its capital or full stop.
inline QString readingClause(const Subject& subject)
{
    const QString query = subject.at.patch ? "the outlined patch" : tokenName(subject.geometry(), subject.at.token);
    return looksAt(subject) ? query + " reads most from the bright patches"
                            : "the bright patches read most from " + query;
}

inline QString attentionLabel(const Subject& subject)
{
    return looksAt(subject) ? "share of the query's attention" : "share that each patch gives the query";
}

/// Why the selected head, or with `wholeLayer` all of its layer, has no attention to show; or nothing.
inline QString silence(const Subject& subject, bool wholeLayer)
{
    const Experiments& experiments = subject.run->spec.experiments;
    const HeadId id = subject.at.headId();
    if (experiments.skips(id.layer))
        return QString("Layer %1 is skipped in this experiment, so its attention is never used.").arg(id.layer + 1);
    if (!wholeLayer && !experiments.isLive(id))
        return QString("Head %1 of layer %2 is muted in this experiment, so its attention is never used.")
            .arg(id.head + 1)
            .arg(id.layer + 1);
    return {};
}

inline const QString attentionCaveat =
    QStringLiteral("Being read does not prove that a patch changed the model's answer.");

} // namespace vitrine
