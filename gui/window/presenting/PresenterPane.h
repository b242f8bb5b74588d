#pragma once

#include "gui/window/presenting/Presentation.h"

namespace vitrine {

/// The lower part of the presenter view: the notes and what comes next, or why they are covered.
QWidget* makePresenterPane(Presentation& presentation, const LessonEditor& editor, const SlidePrefetcher& prefetcher);

} // namespace vitrine
