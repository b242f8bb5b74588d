#pragma once

#include "core/base/Matrix.h"
#include "core/image/Recipe.h"
#include "core/image/RgbImage.h"

namespace vitrine {

/// [to, from]: Pillow's weights along one axis. A plane is resized as rows * plane * columnsᵀ.
Matrix resampleWeights(int from, int to, Filter filter);

/// A rectangle of whole pixels.
struct PixelWindow {
    int x = 0;
    int y = 0;
    Size size;
};

/// The pixels inside `window` of Pillow's `photo.resize(size, filter)`, bit for bit. The rest is never computed.
RgbImage resample(const RgbView& photo, Size size, Filter filter, PixelWindow window);

} // namespace vitrine
