#pragma once

#include "core/base/Matrix.h"
#include "core/base/Progress.h"

namespace vitrine {

/// Returns the value at `point` [P], and fills `gradient` [P].
using Objective = std::function<double(const Vector& point, Vector& gradient)>;

/// L-BFGS (Liu and Nocedal 1989) from `point` [P]. It stops once the gradient's norm is at most `tolerance`, when no
/// step lowers the value, or after `iterations`.
Vector minimise(const Objective& objective, Vector point, double tolerance, int iterations,
                const Progress& progress = {});

} // namespace vitrine
