#pragma once

#include "gui/window/Actions.h"
#include "gui/window/Session.h"

namespace vitrine {

/// Teaching classes, and choosing or leaving a file of them.
std::vector<ActionSpec> teachingActions(Session& session, QWidget* window);

/// Takes a file of taught classes that was opened or dropped, and returns true. Returns false for any other path, but
/// offers to learn from a folder that has one subfolder a class.
bool takeClasses(Session& session, const QString& path);

/// Shows `model` with the classes in the file at `path`, or with its own if that is empty.
void useClasses(Session& session, const QString& model, const QString& path);

} // namespace vitrine
