#pragma once

#include "core/kernels/Activation.h"

#include <optional>
#include <string>

namespace vitrine {

/// What timm keeps in its code and not in the tensors' shapes: it follows from the architecture's name.
struct TimmArchitecture {
    std::string family;
    int heads = 0;
    float epsilon = 1e-6F;
    Activation activation = Activation::Gelu;
    bool isDeit = false;
    bool isClip = false;
    bool poolsPatches = false; ///< By default, in place of reading the class token.
    // What the tensors are expected to show, or 0 where that is not known.
    int width = 0;
    int layers = 0;
    int patchSize = 0;
    bool isRotary = false;
};

/// Nothing for a name that is not known to have the plain block. Others can have the very same tensors.
std::optional<TimmArchitecture> timmArchitectureNamed(const std::string& name);

} // namespace vitrine
