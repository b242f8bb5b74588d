#pragma once

#include "core/model/ModelShape.h"

#include <cstddef>

namespace vitrine {

inline constexpr int maximumTokens = 16'400;

/// Floating-point operations in the matrix products of one forward pass, a multiply-add counting as two.
double forwardFlops(const ModelShape& shape, Size inputSize);

/// The most memory that recording a Trace takes, beside the weights.
std::size_t traceBytes(const ModelShape& shape, Size inputSize);

/// Throws Error::Code::Usage, with the nearest valid sizes, unless both sides are positive multiples of the patch; and
/// Error::Code::Limit if there are over maximumTokens tokens or the Trace would not fit in the memory that is free.
void checkInputSize(const ModelShape& shape, Size inputSize);

} // namespace vitrine
