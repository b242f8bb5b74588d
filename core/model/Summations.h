#pragma once

#include "core/model/Model.h"

namespace vitrine {

/// Sets how precisely each layer sums. The blocks that make high-norm tokens multiply an earlier rounding error by as
/// much as a thousand, and a later one hardly at all. So the patch embedding sums in doubles, the first sixth of the
/// blocks in short runs, and the rest by Strassen's method.
void chooseSummations(Model& model);

/// The operations that a forward pass really does: forwardFlops(), less what Strassen's method saves.
double performedFlops(const Model& model, const InputGeometry& geometry);

} // namespace vitrine
