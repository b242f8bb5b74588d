#pragma once

#include <vector>

namespace vitrine {

class Trace;

struct HeadStatistics {
    /// In input pixels: the mean over patch queries of the attention-weighted distance to the patch keys. Rows are
    /// not renormalised (Dosovitskiy et al. 2021, figure 7).
    float distance = 0;
    float entropy = 0;     ///< In bits, the mean over all queries.
    float prefixShare = 0; ///< What patch queries spend, on average, on tokens that are not patches.
};

/// One for each head of `layer`.
std::vector<HeadStatistics> headStatistics(const Trace& trace, int layer);

} // namespace vitrine
