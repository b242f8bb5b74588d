#pragma once

#include "core/base/Shapes.h"

#include <array>

namespace vitrine {

/// Pillow's filters, with Pillow's numbers.
enum class Filter { Nearest, Lanczos, Bilinear, Bicubic, Box, Hamming };

/// How a checkpoint turns a photo into its input: resize, centre crop, normalise.
struct Recipe {
    Size inputSize; ///< The tensor's size, unless another is asked for.
    std::array<float, 3> mean{};
    std::array<float, 3> deviation{};
    Filter filter = Filter::Bilinear;
};

} // namespace vitrine
