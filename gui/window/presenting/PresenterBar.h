#pragma once

#include "gui/window/presenting/Presentation.h"

namespace vitrine {

/// With one screen: the few controls that stand at the right of the slide's heading.
QWidget* makeSlideControls(Presentation& presentation, const LessonEditor& editor);

/// The top of the presenter view: the slide's number, `figureTools`, the clocks and every control.
QWidget* makePresenterBar(Presentation& presentation, const LessonEditor& editor, QWidget* figureTools);

} // namespace vitrine
