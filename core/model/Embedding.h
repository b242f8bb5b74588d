#pragma once

#include "core/base/Progress.h"
#include "core/image/Preprocess.h"
#include "core/kernels/Linear.h"
#include "core/model/LayerNorm.h"

#include <memory>
#include <optional>

namespace vitrine {

class Stem;

/// The weights of equation 1.
struct Embedding {
    std::shared_ptr<const Stem> stem; ///< The hybrid's CNN, or the whole embedding of a ResNet, or null.
    Linear projection;                ///< E: a flattened patch -> D
    Matrix prefixTokens;              ///< [prefix, D]
    Matrix prefixPositions;           ///< [prefix, D]; a row of zeros for a token that gets none
    Matrix patchPositions;            ///< [trainedGrid.count(), D]; [0, D] where positions are rotary
    Grid trainedGrid;
    bool antialiasPositions = false;        ///< How this family's library resizes patchPositions.
    std::optional<LayerNorm> norm;          ///< Before the first block, in models trained as CLIP.
    std::optional<LayerNorm> patchNorm;     ///< vit-pytorch normalises each flattened patch before E.
    std::optional<LayerNorm> projectedNorm; ///< After E and before the positions, in vit-pytorch.

    /// [N, projection.inputs()]: each patch's pixels, or the stem's features, by channel, then row, then column.
    Matrix flattenPatches(const ModelInput& input, const Progress& progress = {}) const;
    /// [3 * H, W]: the gradient at the pixels, from the one at the result of flattenPatches.
    Matrix pixelGradient(const ModelInput& input, const Matrix& dPatches) const;
    /// E_pos [prefix + grid.count(), D], interpolated where `grid` is not the trained one. Zeros where
    /// positions are rotary.
    Matrix positions(Grid grid) const;
};

} // namespace vitrine
