#pragma once

#include "core/image/Preprocess.h"

#include <cstdint>
#include <vector>

namespace vitrine {

/// A small change that leaves a photo in its class.
struct Augmentation {
    bool flips = false; ///< Left to right.
    int right = 0;      ///< In pixels. The edge is repeated to fill the gap.
    int down = 0;
};

/// A model's input as 8-bit levels, which lose nothing and take a quarter of the memory.
class TrainingPhoto {
public:
    TrainingPhoto(const ModelInput& input, const Recipe& recipe);

    ModelInput input(const Recipe& recipe, const Augmentation& change = {}) const;

private:
    InputGeometry m_geometry;
    std::vector<std::uint8_t> m_levels; ///< [3 * H, W]
};

} // namespace vitrine
