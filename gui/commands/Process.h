#pragma once

#include <QStringList>

namespace vitrine {

/// Call it first. On Windows it makes the console take UTF-8, and lifts the limit on the length of paths.
void prepareProcess();

/// The words after the program's name.
QStringList commandWords(int count, char** arguments);

/// Whether standard error is shown to a person, who can watch one line change.
bool hasTerminal();

} // namespace vitrine
