#pragma once

#include "gui/commands/Arguments.h"

namespace vitrine {

/// `vitrine export LESSON -o OUT`
int exportLesson(const Arguments& arguments);

} // namespace vitrine
