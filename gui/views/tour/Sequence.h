#pragma once

#include "gui/views/tour/Step.h"

namespace vitrine::tour {

/// The model's input, and its patches on their way into a sequence that wraps like text.
std::vector<Column> sequenceColumns(int token);

} // namespace vitrine::tour
