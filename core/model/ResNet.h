#pragma once

#include "core/base/Digest.h"
#include "core/model/Convolution.h"
#include "core/model/Forward.h"

#include <optional>
#include <vector>

namespace vitrine {

/// y = ReLU(branch(x) + shortcut(x)), with a ReLU between the branch's convolutions (He et al. 2016).
struct ResidualBlock {
    std::optional<Convolution> shortcut; ///< Where the block changes the grid or the channels. Otherwise it is x.
    std::vector<Convolution> branch;     ///< Two of 3 x 3; or a bottleneck of 1 x 1, 3 x 3 and 1 x 1.

    FeatureMap apply(const ConstMatrixRef& x, Grid grid) const;
    /// The gradient at x, from dy at its result y.
    Matrix gradient(const ConstMatrixRef& x, Grid grid, const ConstMatrixRef& y, const ConstMatrixRef& dy) const;
};

void addDigests(const std::vector<ResidualBlock>& blocks, Digest& digest);

/// What a ResNet has in place of an encoder. Its first convolution and pooling are the embedding's stem, each place of
/// a feature map is a token, and each block is a layer.
struct ResNet {
    static constexpr int filterSide = 7;

    Matrix firstFilters; ///< [stemWidth, channels * 7 * 7] as trained, only to be shown
    std::vector<ResidualBlock> blocks;

    /// Runs layers first ... end - 1. `patches` is the grid of the stem's output.
    Matrix encode(const ModelShape& shape, const ConstMatrixRef& tokens, Grid patches, int first, int end,
                  const HookList& hooks, const Progress& progress) const;
};

} // namespace vitrine
