#pragma once

#include "core/checkpoint/Config.h"
#include "core/image/Recipe.h"

namespace vitrine {

/// The image processor's settings, from the first of these files that has them. Empty if none has.
Config readProcessor(const std::vector<std::filesystem::path>& files);

/// From those settings. Without any, it is the recipe that the family was published with.
Recipe transformersRecipe(const Config& settings, const std::string& modelType, Size trainedSize);

bool cropsCentre(const Config& settings, const std::string& modelType);

/// Reads the recipe from timm's `pretrained_cfg`.
Recipe timmRecipe(const Config& settings, bool isDeit);

} // namespace vitrine
