#pragma once

#include "core/checkpoint/Config.h"

namespace vitrine {

/// One name a class, from the config of either library. A class with no name, or only a placeholder, gets "".
std::vector<std::string> readLabels(const Config& config, int classes);

} // namespace vitrine
