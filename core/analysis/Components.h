#pragma once

#include <vector>

namespace vitrine {

/// Principal components, the strongest first. There are fewer than were asked for where the data has fewer.
struct Components {
    std::vector<std::vector<float>> directions; ///< [count][width], of length 1. The largest entry is positive.
    std::vector<float> shares;                  ///< [count], of the variance
};

} // namespace vitrine
