// A fingerprint is 16 hexadecimal digits that stand for the values of weights, whatever the CPU, the file's format or
// its name. Fingerprints tell models apart; they do not resist forgery. Lessons, figures and files of taught classes
// store them, so their values may never change.

#pragma once

#include "core/base/Progress.h"

#include <string>

namespace vitrine {

struct Model;

/// Stands for the weights between a hybrid's stem and the head.
std::string backboneFingerprint(const Model& model, const Progress& progress = {});
/// Stands for a hybrid's stem, and is empty for any other model.
std::string stemFingerprint(const Model& model);
/// Stands for all weights: the stem, the backbone and the head.
std::string wholeFingerprint(const Model& model, const Progress& progress = {});

} // namespace vitrine
