#pragma once

#include "core/model/Stem.h"

#include <memory>

namespace vitrine {

class Weights;

/// Reads a hybrid's ResNet, which may be no more than its first convolution. Advances `channels` to its features'.
std::shared_ptr<const Stem> readTimmStem(Weights& weights, int& channels);

} // namespace vitrine
