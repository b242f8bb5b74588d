#pragma once

#include "core/checkpoint/families/Family.h"
#include "core/model/Scoring.h"

// What a head's outputs mean.

namespace vitrine {

/// One name a class, from the weight file's notes or the config of either library. A class with no name, or only a
/// placeholder, gets "", and so do all if the config is for another number of classes.
std::vector<std::string> readLabels(const CheckpointSource& source, int classes, Warnings& warnings);

Scoring readScoring(const CheckpointSource& source, int classes);

/// The remedy of a warning about labels.
inline constexpr const char* giveLabels = "Name the classes by --labels.";

} // namespace vitrine
