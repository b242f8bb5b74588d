#pragma once

#include "core/base/Progress.h"

#include <array>
#include <functional>

namespace vitrine {

struct Model;
struct ModelInput;

/// Changes to the input's pixels, each with a strength. They are applied in this order, and before a mask or a shuffle.
enum class Distortion {
    Shift,      ///< Pixels to the right. What comes in at the edge is blank.
    Rotate,     ///< Degrees clockwise, about the middle.
    Blur,       ///< The Gaussian's deviation, in pixels.
    Noise,      ///< The deviation of Gaussian noise, in levels of 255. The noise is the same every time.
    Adversarial ///< Levels of 255, along the sign of the gradient of the loss (Goodfellow et al. 2015).
};

inline constexpr std::array allDistortions{Distortion::Shift, Distortion::Rotate, Distortion::Blur, Distortion::Noise,
                                           Distortion::Adversarial};

struct Distortions {
    std::array<double, allDistortions.size()> strengths{};

    double& operator[](Distortion kind) { return strengths.at(int(kind)); }
    double operator[](Distortion kind) const { return strengths.at(int(kind)); }
    bool any() const { return *this != Distortions(); }
    bool operator==(const Distortions&) const = default;
};

/// The adversarial step's loss takes the model's own answer as the label. It throws Error::Code::Usage for a model that
/// gives no probabilities.
ModelInput distort(const Model& model, ModelInput input, const Distortions& distortions, const Progress& progress = {});

/// Returns what gives that for each strength of one kind, and shares the adversarial step's gradient among them.
/// `model` must outlive it.
std::function<ModelInput(double strength)> distorterOf(const Model& model, const ModelInput& input, Distortions others,
                                                       Distortion kind, const Progress& progress = {});

} // namespace vitrine
