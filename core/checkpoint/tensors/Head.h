#pragma once

#include "core/checkpoint/tensors/Backbone.h"

namespace vitrine {

struct AdoptedHead {
    bool leftOutLayers = false;
    std::string
        ownName; ///< Only a head that is not the library's has a name here. The file then does not say what it reads.
};

/// Moves the classifier, if the extras have one that their shapes describe in full, into the backbone's tensors: as
/// "head", with "head_dist" beside it or "head_norm" before it. Warns of what it leaves out.
AdoptedHead adoptHead(Backbone& backbone, Warnings& warnings);

} // namespace vitrine
