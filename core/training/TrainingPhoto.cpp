#include "core/training/TrainingPhoto.h"

#include <algorithm>

namespace vitrine {

TrainingPhoto::TrainingPhoto(const ModelInput& input, const Recipe& recipe)
    : m_geometry(input.geometry), m_levels(input.pixels.size())
{
    const Eigen::Index plane = input.pixels.size() / 3;
    for (int channel = 0; channel < 3; ++channel) {
        const Eigen::Map<const Eigen::ArrayXf> values(input.pixels.data() + channel * plane, plane);
        Eigen::Map<Eigen::ArrayX<std::uint8_t>>(m_levels.data() + channel * plane, plane) =
            (255 * (values * recipe.deviation[channel] + recipe.mean[channel]) + 0.5F).cast<std::uint8_t>();
    }
}

ModelInput TrainingPhoto::input(const Recipe& recipe, const Augmentation& change) const
{
    const auto [width, height] = m_geometry.input;
    std::vector<int> columns(width);
    for (int x = 0; x < width; ++x)
        columns[x] = std::clamp(change.flips ? width - 1 - x + change.right : x - change.right, 0, width - 1);

    ModelInput input{Matrix(3 * height, width), m_geometry};
    for (int channel = 0; channel < 3; ++channel) {
        std::array<float, 256> normalised{};
        for (int level = 0; level < 256; ++level)
            normalised[level] = (float(level) / 255 - recipe.mean[channel]) / recipe.deviation[channel];
        for (int y = 0; y < height; ++y) {
            const std::uint8_t* levels =
                &m_levels[(channel * height + std::clamp(y - change.down, 0, height - 1)) * width];
            std::ranges::transform(columns, &input.pixels(channel * height + y, 0),
                                   [&](int x) { return normalised[levels[x]]; });
        }
    }
    return input;
}

} // namespace vitrine
