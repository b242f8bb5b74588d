#pragma once

#include "core/model/Model.h"

namespace vitrine {

/// The decoder of a masked autoencoder (He et al. 2022), of width W.
struct Decoder {
    Linear entry;      ///< D -> W
    Vector maskToken;  ///< [W]
    Model transformer; ///< Only its shape, activation, blocks and positions are filled.
    LayerNorm norm;
    Linear pixels; ///< W -> P² · channels: by row, then column, then channel
    /// It predicts each patch less that patch's own mean, over its own deviation (norm_pix_loss).
    bool predictsStandardised = false;
};

} // namespace vitrine
