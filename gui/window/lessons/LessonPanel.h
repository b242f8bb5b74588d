#pragma once

#include "gui/window/Actions.h"
#include "gui/window/lessons/Projector.h"

namespace vitrine {

/// At the window's left: the slides, their tools, and the current one's title and notes.
QWidget* makeLessonPanel(LessonEditor& editor, Projector& projector, const Actions& actions);

} // namespace vitrine
