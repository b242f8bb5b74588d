#pragma once

#include "core/analysis/Components.h"
#include "core/analysis/TokenRow.h"
#include "core/base/Progress.h"

namespace vitrine {

/// The top right singular vectors of `rows` [n, width], after subtracting the mean row.
Components principalComponents(const ConstMatrixRef& rows, int count, const Progress& progress = {});

/// The cosine between the query's row of `rows` [T, D] and each patch's, or 0 where either is zero. For meanOfPatches,
/// the mean of every patch's map.
PatchMap cosineMap(const InputGeometry& geometry, Matrix rows, int query);

} // namespace vitrine
