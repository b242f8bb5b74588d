#pragma once

#include "gui/views/heads/HeadMaps.h"

namespace vitrine {

/// One figure about each head.
struct Measure {
    QString name;
    QString scope;
    std::vector<float> values;
    std::function<QString(double value)> format;
};

/// Distance, entropy and, where the model has such tokens, the share on those that are not patches.
std::vector<Measure> measuresOf(const ViewInput& input, const HeadMaps& heads);

/// A card with the selected head's values, each beside a bar for every head.
void drawMeasures(const Pane& pane, const std::vector<Measure>& measures, int selected, const QRectF& card);

} // namespace vitrine
