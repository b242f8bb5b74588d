#pragma once

#include "core/base/Matrix.h"
#include "core/base/Progress.h"

#include <string>
#include <vector>

namespace vitrine {

struct Model;
struct Readout;

/// y = x Wᵀ + b
struct HeadLayer {
    Matrix weight; ///< [outputs, inputs]
    Vector bias;   ///< [outputs]
};

/// A new head for a frozen model: one layer, F -> C; or two, F -> N -> C, with tanh between them.
struct TaughtHead {
    std::vector<HeadLayer> layers;

    int features() const { return int(layers.front().weight.cols()); }
    /// 0 in a linear head.
    int hiddenUnits() const { return layers.size() > 1 ? int(layers.front().weight.rows()) : 0; }
    int classes() const { return int(layers.back().weight.rows()); }
};

/// `readout` with this head in place of its own.
Readout withHead(Readout readout, const TaughtHead& head);

/// `model` with this head and these labels [C]. The two share every Linear and the stem.
Model withHead(const Model& model, const TaughtHead& head, std::vector<std::string> labels);

// Each of these is 16 hexadecimal digits that stand for the values of weights, whatever the CPU, the file's format or
// its name. They tell models apart; they do not resist forgery.
/// Of the weights between a hybrid's stem and the head.
std::string fingerprint(const Model& model, const Progress& progress = {});
/// Of a hybrid's stem. Empty for any other model.
std::string stemFingerprint(const Model& model);
/// Of all weights: those two parts and the head.
std::string wholeFingerprint(const Model& model, const Progress& progress = {});

} // namespace vitrine
