#pragma once

#include "core/base/Matrix.h"
#include "core/image/InputGeometry.h"
#include "core/image/Recipe.h"

#include <cstddef>
#include <cstdint>

namespace vitrine {

/// Someone else's 8-bit RGB pixels, three bytes each.
struct RgbView {
    const std::uint8_t* data = nullptr;
    Size size;
    std::ptrdiff_t stride = 0; ///< Bytes from one row to the next.
};

struct ModelInput {
    Matrix pixels; ///< [3 * H, W]: the normalised red, green and blue planes, one below the other.
    InputGeometry geometry;
};

/// Where an input of `inputSize` pixels falls on a photo. The recipe's resize scales with that size.
InputGeometry planInput(Size photo, const Recipe& recipe, Size inputSize, int patchSize, PrefixTokens prefix);

/// `geometry` is planInput's for this photo and recipe.
ModelInput preprocess(const RgbView& photo, const Recipe& recipe, const InputGeometry& geometry);

} // namespace vitrine
