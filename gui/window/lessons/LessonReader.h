#pragma once

#include "gui/window/lessons/Lessons.h"

namespace vitrine {

/// At the window's left, while Lessons::isReading(): the slide's title and notes, with Back and Next.
QWidget* makeLessonReader(Lessons& lessons, const Actions& actions);

} // namespace vitrine
