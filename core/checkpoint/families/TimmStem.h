#pragma once

#include "core/model/Stem.h"

#include <memory>

namespace vitrine {

class Weights;

struct TimmStem {
    std::shared_ptr<const Stem> layers;
    int inputs = 0; ///< Channels.
    int outputs = 0;
};

/// Reads a hybrid's ResNet, which may be no more than its first convolution.
TimmStem readTimmStem(Weights& weights);

} // namespace vitrine
