#pragma once

#include "core/base/Progress.h"
#include "core/image/Preprocess.h"
#include "core/model/Experiments.h"

#include <vector>

namespace vitrine {

struct Model;

/// What a masked autoencoder makes of an input (He et al. 2022). Pixels are [3 · H, W], normalised as the input's.
struct Reconstruction {
    Matrix original;          ///< The input, after any shuffle.
    std::vector<bool> hidden; ///< [N], after any shuffle
    Matrix predicted;         ///< The decoder's own output, for every patch.
    /// The original, with the prediction in the hidden patches. One of standardised patches is given each true patch's
    /// mean and deviation.
    Matrix filled;
    double loss = 0; ///< What training minimises: the mean squared error of `predicted`, over the hidden patches.

    std::size_t bytes() const { return 3 * sizeof(float) * std::size_t(original.size()); }
};

/// The masked patches of `experiments` are removed after their positions are added, so the encoder never sees them.
/// The other experiments apply to the encoder. Throws Error::Code::Usage for a model without a decoder.
Reconstruction reconstruct(const Model& model, ModelInput input, Experiments experiments,
                           const Progress& progress = {});

/// `share` of the patches, rounded up as in training. A larger share keeps those of a smaller one with the same seed.
std::vector<Patch> randomPatches(Grid grid, double share, std::uint32_t seed);

} // namespace vitrine
