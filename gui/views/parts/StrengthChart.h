#pragma once

#include "gui/draw/Chart.h"
#include "gui/views/View.h"

namespace vitrine {

/// The plot of a score against a distortion's strength, with a line at the strength in force. A click sets that.
Chart drawStrengthChart(const Pane& pane, const QRectF& area, const Axis& scores);

/// The distortion that the view follows.
inline Distortion variedIn(const ViewInput& input)
{
    return variedDistortion(input.spec, input.asked);
}

/// What the Scene asks for, without that distortion.
RunSpec withoutVaried(const ViewInput& input);
/// "as the noise grows", and the other experiments in force.
Phrases strengthPhrases(const ViewInput& input);
QString strengthCaveat(const ViewInput& input);

} // namespace vitrine
