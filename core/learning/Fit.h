#pragma once

#include "core/learning/HeadLoss.h"

namespace vitrine {

struct FitOptions {
    int hiddenUnits = 0; ///< N; 0 for a linear head
    double penalty = 3;  ///< scikit-learn's 1 / C, on the scaled features
};

/// Minimises HeadLoss on features that are centred and then divided by one number, their root mean square, so that one
/// penalty suits every model. The head that comes back reads the features as they were given.
TaughtHead fitHead(Examples examples, const FitOptions& options, const Progress& progress = {});

} // namespace vitrine
