#pragma once

#include "core/base/Shapes.h"

#include <array>

namespace vitrine {

/// Pillow's filters, with Pillow's numbers.
enum class Filter { Nearest, Lanczos, Bilinear, Bicubic, Box, Hamming };

/// How a photo is resized to a box, before the centre crop.
enum class Fit {
    Squash,  ///< To the box itself, whatever the photo's shape.
    Cover,   ///< To the smallest size of the photo's shape that covers the box.
    Contain, ///< To the largest size of the photo's shape inside the box. The mean colour fills the rest.
};

/// The two libraries round sizes and crop offsets differently, and one pixel changes the attention.
enum class Library { Transformers, Timm };

/// A mean and a deviation for each of red, green and blue, on levels from 0 to 1.
struct Normalisation {
    std::array<float, 3> mean{};
    std::array<float, 3> deviation{};

    bool operator==(const Normalisation&) const = default;
};

inline constexpr Normalisation imageNetNormalisation{{0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}};
inline constexpr Normalisation halfNormalisation{{0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F}};
inline constexpr Normalisation clipNormalisation{{0.48145466F, 0.4578275F, 0.40821073F},
                                                 {0.26862954F, 0.26130258F, 0.27577711F}};
inline constexpr Normalisation noNormalisation{{0, 0, 0}, {1, 1, 1}};

/// How a checkpoint turns a photo into its input: resize, centre crop, normalise.
struct Recipe {
    Size inputSize;              ///< The tensor's size, unless another is asked for.
    std::array<float, 3> mean{}; ///< The mean and the deviation are for levels from 0 to 1.
    std::array<float, 3> deviation{};
    Filter filter = Filter::Bilinear;
    Fit fit = Fit::Squash;
    double cropWidth = 1; ///< The share of the box that the crop keeps, at every input size.
    double cropHeight = 1;
    Library library = Library::Transformers;
    bool grey = false;           ///< The photo first becomes grey levels, so the three planes are equal.
    bool keepsFractions = false; ///< The resize does not round to whole levels, as in transformers' DINOv3.
};

} // namespace vitrine
