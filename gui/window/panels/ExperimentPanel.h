#pragma once

#include "gui/window/state/ExperimentEditor.h"

class QWidget;

namespace vitrine {

/// The Experiment page's controls: examples, each experiment, undo and redo.
QWidget* makeExperimentPanel(Session& session, ExperimentEditor& editor);

} // namespace vitrine
