#pragma once

#include "core/base/Matrix.h"
#include "core/image/InputGeometry.h"
#include "core/image/Recipe.h"
#include "core/image/RgbImage.h"

namespace vitrine {

struct ModelInput {
    Matrix pixels; ///< [3 * H, W]: the normalised red, green and blue planes, one below the other.
    InputGeometry geometry;
};

/// Where an input of `inputSize` pixels falls on a photo. The recipe's resize scales with that size.
InputGeometry planInput(Size photo, const Recipe& recipe, Size inputSize, int patchSize, PrefixTokens prefix);

/// `geometry` is planInput's for this photo and recipe.
ModelInput preprocess(const RgbView& photo, const Recipe& recipe, const InputGeometry& geometry);

} // namespace vitrine
