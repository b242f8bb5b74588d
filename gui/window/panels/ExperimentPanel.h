#pragma once

#include "gui/window/state/Laboratory.h"

class QWidget;

namespace vitrine {

/// The Experiment page's controls: examples, each experiment, undo and redo.
QWidget* makeExperimentPanel(Session& session, Laboratory& laboratory);

} // namespace vitrine
