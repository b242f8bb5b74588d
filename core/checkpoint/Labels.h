#pragma once

#include "core/base/Warning.h"
#include "core/checkpoint/Config.h"
#include "core/model/Scoring.h"

// What a head's outputs mean. `config` may be empty, and `weights` is the subject of the warnings.

namespace vitrine {

/// One name a class, from the config of either library. A class with no name, or only a placeholder, gets "", and so
/// do all if the config is for another number of classes.
std::vector<std::string> readLabels(const Config& config, int classes, const std::string& weights, Warnings& warnings);

Scoring readScoring(const Config& config, int classes, const std::string& weights, Warnings& warnings);

/// The remedy of a warning about labels.
inline constexpr const char* giveLabels = "Name the classes by --labels.";

} // namespace vitrine
