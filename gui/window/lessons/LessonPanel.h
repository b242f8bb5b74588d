#pragma once

#include "gui/window/lessons/Lessons.h"

namespace vitrine {

/// At the window's left: the slides, their tools, and the current one's title and notes.
QWidget* makeLessonPanel(Lessons& lessons, Messages& messages, const Actions& actions);

/// Takes the place of everything else in the window, while Lessons::isCovered().
QWidget* makeCurtain(const Actions& actions);

} // namespace vitrine
