#pragma once

#include <algorithm>
#include <vector>

namespace vitrine {

/// An estimate from a sample of photos, with its 95% confidence interval.
struct Estimate {
    double value = 0;
    double low = 0;
    double high = 0;

    /// For a mean of probabilities, whose interval cannot pass 0 or 1.
    Estimate clamped() const { return {value, std::max(low, 0.0), std::min(high, 1.0)}; }
};

/// The share `count` / `total`, with Wilson's interval. `total` is at least 1.
Estimate estimateShare(int count, int total);

/// The mean of at least one value, with Student's interval, which for a single value is infinite.
Estimate estimateMean(const std::vector<double>& values);

} // namespace vitrine
