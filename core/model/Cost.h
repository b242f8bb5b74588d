#pragma once

#include "core/model/ModelShape.h"

#include <cstddef>

namespace vitrine {

/// In a model with stages, this counts squares of 16 x 16 pixels.
inline constexpr int maximumTokens = 16'400;

/// What a Trace may spend on stored attention, unless it is told otherwise.
inline constexpr std::size_t defaultAttentionBudget = std::size_t(512) << 20;

/// Floating-point operations in the matrix products of one forward pass, a multiply-add counting as two.
/// A hybrid's stem is left out.
double forwardFlops(const ModelShape& shape, Size inputSize);

/// The most memory that recording a Trace takes, beside the weights.
std::size_t traceBytes(const ModelShape& shape, Size inputSize, std::size_t attentionBudget = defaultAttentionBudget);

/// The most memory that the backward pass takes, its result included, beside the weights and the Trace.
std::size_t backwardBytes(const ModelShape& shape, Size inputSize);

/// What storing every head's attention takes, in a plain ViT.
std::size_t attentionBytes(const ModelShape& shape, int tokens);

/// How many heads are worked on at once: one a thread, unless their [T, T] matrices would take too much memory.
int concurrentHeads(const ModelShape& shape, int tokens);

/// Throws Error::Code::Usage, with the nearest valid sizes, unless both sides are positive multiples of the patch; and
/// Error::Code::Limit if there are over maximumTokens tokens or the Trace would not fit in the memory that is free.
void checkInputSize(const ModelShape& shape, Size inputSize, std::size_t attentionBudget = defaultAttentionBudget);

} // namespace vitrine
