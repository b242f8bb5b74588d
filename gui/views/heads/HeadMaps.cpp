#include "gui/views/heads/HeadMaps.h"

#include "gui/views/Analyses.h"

namespace vitrine {

HeadMaps::HeadMaps(const ViewInput& input, int firstLayer, int lastLayer)
{
    const FigureSpec& spec = input.spec;
    for (int layer = firstLayer; layer <= lastLayer; ++layer)
        for (int head = 0; head < input.run->shape().stageOf(layer).heads; ++head)
            maps.push_back(analyses::attention(input, layer, head));

    if (!spec.sharedScale) {
        for (const PatchMap& map : maps)
            scales.push_back(colourScale(map, spec.look, spec.colourMap));
        return;
    }
    PatchMap all;
    for (const PatchMap& map : maps)
        std::ranges::copy(map.shown(), std::back_inserter(all.values));
    scales.assign(maps.size(), colourScale(all, spec.look, spec.colourMap));
}

float HeadMaps::peak(int index) const
{
    return std::ranges::max(maps[index].shown());
}

std::vector<float> HeadMaps::values() const
{
    std::vector<float> all;
    for (const PatchMap& map : maps)
        all.insert(all.end(), map.values.begin(), map.values.end());
    return all;
}

} // namespace vitrine
