#pragma once

// A model's gradient, and each of an optimizer's running means, is a Model of the same shape.

#include "core/model/Model.h"

#include <functional>
#include <span>

namespace vitrine {

/// Every weight of a trainable model, as it lies in memory. Models of one shape give spans of the same lengths.
std::vector<std::span<float>> parametersOf(Model& model);

/// A model of the same shape whose weights are all 0, and are shared with no other.
Model zerosLike(const Model& model);

/// How many of the tokens before the patches have a position. The others' rows of the table are 0, and stay so.
int positionedTokens(const Embedding& embedding);

/// Hands out every weight, a tensor at a time, in an order that does not depend on the CPU.
void writeParameters(const Model& model, const std::function<void(std::span<const float>)>& write);
/// Has `read` fill them in the same order. Spans from parametersOf stay valid.
void readParameters(Model& model, const std::function<void(std::span<float>)>& read);

} // namespace vitrine
