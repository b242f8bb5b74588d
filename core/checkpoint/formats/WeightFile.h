#pragma once

#include "core/checkpoint/Config.h"
#include "core/checkpoint/formats/StoredTensor.h"

namespace vitrine {

/// What a file records of one layer or container beside its tensors, as a model that was pickled whole does.
struct StoredModule {
    std::string type;    ///< The module's class is named without its package.
    int heads = 0;       ///< Only an attention layer has heads.
    std::string pooling; ///< timm's global_pool, or vit-pytorch's pool.
};

/// What a weight file holds.
struct WeightFile {
    StoredTensors tensors;
    Config notes; ///< The numbers, texts and lists that a training script saved beside the tensors.
    std::map<std::string, StoredModule> modules; ///< By the prefix of their tensors' names.
};

} // namespace vitrine
