#pragma once

#include "gui/views/heads/HeadMaps.h"

namespace vitrine {

/// One figure about each head.
struct Measure {
    QString name;
    QString scope;
    std::vector<float> values;
    std::function<QString(double value)> format;
    bool sorts = false; ///< A click on its row sorts the heads by it.
};

/// Each head's vote for class A, in the selected layer; or none where the model has no votes. May throw Pending.
std::vector<float> layerVotesOf(const ViewInput& input);

/// The vote, distance, entropy and the share on the tokens that are not patches, as far as the model has them.
std::vector<Measure> measuresOf(const ViewInput& input, const HeadMaps& heads);

/// A card with the selected head's values, each beside a bar for every head.
void drawMeasures(const Pane& pane, const std::vector<Measure>& measures, int selected, const QRectF& card);

} // namespace vitrine
