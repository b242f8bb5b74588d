#pragma once

#include <vector>

namespace vitrine {

/// How logits become scores.
enum class Scoring {
    Softmax, ///< One of several classes.
    Sigmoid, ///< Each label by itself.
    Raw,     ///< Regression: a score is the output itself, and no probability.
};

std::vector<float> scoresOf(std::vector<float> logits, Scoring scoring);

} // namespace vitrine
