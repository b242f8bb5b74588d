#pragma once

#include "gui/figures/View.h"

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

inline const QString attentionCaveat =
    QStringLiteral("Being read does not prove that a patch changed the model's answer.");

} // namespace vitrine
