#pragma once

#include "core/checkpoint/Config.h"
#include "core/image/Recipe.h"

namespace vitrine {

/// From the image processor's file in `folder`. Without one, it is the recipe that the family was published with.
Recipe transformersRecipe(const std::filesystem::path& folder, const std::string& modelType, Size trainedSize);

/// From timm's `pretrained_cfg`.
Recipe timmRecipe(const Config& settings, bool isDeit);

} // namespace vitrine
