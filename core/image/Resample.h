#pragma once

#include "core/base/Matrix.h"
#include "core/image/Recipe.h"

namespace vitrine {

/// [to, from]: Pillow's weights along one axis. A plane is resized as rows * plane * columnsᵀ.
Matrix resampleWeights(int from, int to, Filter filter);

} // namespace vitrine
