#pragma once

#include "core/analysis/TokenStatistics.h"
#include "gui/views/View.h"

// What the views of feature colours share.
namespace vitrine {

inline std::size_t bytesOf(const FeatureColours& colours)
{
    return totalBytes(colours.scores, colours.channels, colours.highNorm);
}

/// One flat colour a patch. Returns its read-out.
std::function<Hover(QPointF)> drawFeatureCells(const Pane& pane, const PhotoFrame& frame,
                                               const std::shared_ptr<const FeatureColours>& features, int layer);

/// A line for each component, and one for that many high-norm patches if there are any; in one column or two.
void drawFeatureLegend(const Pane& pane, const QRectF& area, const FeatureColours& features, qint64 highNormCount,
                       int columns = 1);

/// Returns `subject` with "after layer 12", and whether the tokens went through the final LayerNorm.
Phrases featureSource(const ViewInput& input, const QString& subject);

} // namespace vitrine
