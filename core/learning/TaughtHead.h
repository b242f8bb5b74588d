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

} // namespace vitrine
