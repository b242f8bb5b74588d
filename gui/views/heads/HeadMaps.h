#pragma once

#include "gui/views/parts/MapPicture.h"

namespace vitrine {

/// The query's map in every head of some layers, by layer and then head, each with its colour scale.
struct HeadMaps {
    std::vector<PatchMap> maps;
    std::vector<ColourScale> scales;

    HeadMaps(const ViewInput& input, int firstLayer, int lastLayer);

    /// The highest value that is drawn.
    float peak(int index) const;
    /// All maps' values, one after another.
    std::vector<float> values() const;
};

} // namespace vitrine
