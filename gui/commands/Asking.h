#pragma once

#include "core/base/Error.h"
#include "gui/commands/Arguments.h"

namespace vitrine {

/// Prints the questions of `error`, with those about the command's first photo, and then the command again with the
/// likeliest answers. `words` are the command's, from its name on.
void printQuestions(const Error& error, const Command& command, const Arguments& arguments, QStringList words);

} // namespace vitrine
