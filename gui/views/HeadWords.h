#pragma once

#include "gui/views/View.h"

// What the views of single heads all say.
namespace vitrine {

inline bool looksAt(const ViewInput& input)
{
    return input.spec.direction == Direction::LooksAt || input.at.isPool;
}

/// "layer 4", "pooling head"
inline QString layerPhrase(const ViewInput& input)
{
    return input.at.isPool ? "pooling head" : QString("layer %1").arg(input.at.layer + 1);
}

/// "14 × 14 tokens", where that changes from layer to layer; or nothing.
inline QString gridPhrase(const ViewInput& input)
{
    const Grid grid = input.queryGeometry().grid();
    return input.run->shape().hasStages() ? QString("%1 × %2 tokens").arg(grid.columns).arg(grid.rows) : QString();
}

/// A sentence that starts with a space, for a model whose attention keeps to windows; or nothing.
inline QString windowsSentence(const ViewInput& input)
{
    return input.run->shape().hasStages() ? " Attention cannot cross the white lines, which every second layer shifts."
                                          : "";
}

/// In a block, the pooling query stands for the patches' rows, weighted by its attention.
inline QString queryName(const ViewInput& input)
{
    const bool isWeighted = input.geometry().prefix.poolingQuery && input.at.token == meanOfPatches && !input.at.isPool;
    return isWeighted ? "the pooled mean of the patches" : tokenName(input.queryGeometry(), input.at.token);
}

/// "from row 6, column 6"
inline QString queryPhrase(const ViewInput& input)
{
    return (looksAt(input) ? "from " : "towards ") + queryName(input);
}

/// A clause, without its capital or full stop.
inline QString readingClause(const ViewInput& input)
{
    const QString query = input.at.patch ? "the outlined patch" : queryName(input);
    return looksAt(input) ? query + " attends most to the bright patches"
                          : "the bright patches attend most to " + query;
}

inline QString attentionLabel(const ViewInput& input)
{
    return looksAt(input) ? "share of the query's attention" : "share that each patch gives the query";
}

/// Why the selected head, or with `wholeLayer` all of its layer, has no attention to show; or nothing.
inline QString silence(const ViewInput& input, bool wholeLayer)
{
    const Experiments& experiments = input.run->spec.experiments;
    const HeadId id = input.at.headId();
    if (input.at.isPool)
        return {};
    if (experiments.skips(id.layer))
        return QString("Layer %1 is skipped in this experiment, so its attention is never used.").arg(id.layer + 1);
    if (!wholeLayer && !experiments.isLive(id))
        return QString("Head %1 of layer %2 is muted in this experiment, so its attention is never used.")
            .arg(id.head + 1)
            .arg(id.layer + 1);
    return {};
}

/// "skipped" or "muted" for a head that an experiment has switched off; or nothing.
inline QString silenceWord(const ViewInput& input, HeadId id)
{
    const Experiments& experiments = input.run->spec.experiments;
    return input.at.isPool ? "" : experiments.skips(id.layer) ? "skipped" : experiments.isLive(id) ? "" : "muted";
}

inline const QString attentionCaveat =
    QStringLiteral("Attention does not prove that a patch changed the model's answer.");

} // namespace vitrine
