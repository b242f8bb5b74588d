#pragma once

#include "core/learning/Fit.h"

namespace vitrine {

constexpr int foldCount = 5;

/// [n]: the fold that holds out each example. Each class is spread evenly over the folds, in runs of neighbours, since
/// neighbouring files are often near copies. A class's only example is never held out, and gets -1.
/// `originals` is as in Examples: a copy goes with its original, and does not count as another example.
std::vector<int> stratifiedFolds(const std::vector<int>& labels, int classes, const std::vector<int>& originals = {});

/// [n]: each example's class, according to a head that was fitted without its fold; -1 if it is in no fold.
std::vector<int> crossValidate(const Examples& examples, const FitOptions& options, const Progress& progress = {});

/// [n]: 1 less the probability that a linear head, fitted without the example's fold, gives its label (after Northcutt
/// et al. 2021). It is NaN for an example that is in no fold.
std::vector<float> doubtsOf(const Examples& examples, const Progress& progress = {});

/// [C, C]: how many examples of the row's class were taken for the column's. Guesses of -1 are left out.
Eigen::MatrixXi confusionMatrix(const std::vector<int>& labels, const std::vector<int>& guesses, int classes);

} // namespace vitrine
