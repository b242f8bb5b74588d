#pragma once

#include "core/base/Matrix.h"
#include "core/image/Recipe.h"

#include <QImage>

namespace vitrine {

/// A model's normalised pixels [3 · H, W], as a picture.
QImage imageOfPixels(const Matrix& pixels, const Recipe& recipe);

} // namespace vitrine
