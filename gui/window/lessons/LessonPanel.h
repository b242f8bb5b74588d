#pragma once

#include "gui/window/lessons/SlidePrefetcher.h"
#include "gui/window/shell/Actions.h"

namespace vitrine {

/// At the window's left: the slides, their tools, and the current one's title and notes.
QWidget* makeLessonPanel(LessonEditor& editor, SlidePrefetcher& prefetcher, const Actions& actions);

} // namespace vitrine
