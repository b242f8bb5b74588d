#pragma once

#include "core/learning/Fit.h"

#include <limits>

namespace vitrine {

constexpr int foldCount = 5;

/// [n]: the fold that holds out each example. Each class is spread evenly over the folds, in runs of neighbours, since
/// neighbouring files are often near copies. A class's only example is never held out, and gets -1.
/// `originals` is as in Examples: a copy goes with its original, and does not count as another example.
std::vector<int> stratifiedFolds(const std::vector<int>& labels, int classes, const std::vector<int>& originals = {});

/// What a head that was fitted without an example's fold says of it. Of an example in no fold, nothing is said.
struct HeldOut {
    int likeliest = -1;
    float score = std::numeric_limits<float>::quiet_NaN(); ///< That class's probability.
    /// 1 less the probability of the example's label (after Northcutt et al. 2021).
    float doubt = std::numeric_limits<float>::quiet_NaN();
};

/// [n]
std::vector<HeldOut> judgeHeldOut(const Examples& examples, const FitOptions& options, const Progress& progress = {});

/// [n]: the likeliest class of each.
std::vector<int> guessesOf(const std::vector<HeldOut>& judged);

/// [C, C]: how many examples of the row's class were taken for the column's. Guesses of -1 are left out.
Eigen::MatrixXi confusionMatrix(const std::vector<int>& labels, const std::vector<int>& guesses, int classes);

} // namespace vitrine
