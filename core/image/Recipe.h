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

/// How a checkpoint turns a photo into its input: resize, centre crop, normalise.
struct Recipe {
    Size inputSize;              ///< The tensor's size, unless another is asked for.
    std::array<float, 3> mean{}; ///< Of values from 0 to 1.
    std::array<float, 3> deviation{};
    Filter filter = Filter::Bilinear;
    Fit fit = Fit::Squash;
    double cropWidth = 1; ///< The share of the box that the crop keeps, at every input size.
    double cropHeight = 1;
    Library library = Library::Transformers;
};

} // namespace vitrine
