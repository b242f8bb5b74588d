#pragma once

#include "gui/window/shell/Actions.h"
#include "gui/window/state/Session.h"

namespace vitrine {

/// The model's diagram, whose boxes lead to the steps. It shows only on the Tour page.
QWidget* makeTourBar(Session& session);

/// A step's words, its one control and the way on. It takes the side panel's place on the Tour page.
QWidget* makeTourPanel(Session& session);

/// Goes that many stops on, as far as there are any.
void stepTour(Session& session, int step);

/// In place of a patch, where the step and the model allow.
void followClassToken(Session& session);

std::vector<ActionSpec> tourActions(Session& session);

} // namespace vitrine
