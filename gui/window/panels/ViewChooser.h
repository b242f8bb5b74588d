#pragma once

#include "gui/window/state/Session.h"

class QWidget;

namespace vitrine {

/// The page's tabs, as far as they suit the model. They show themselves while a view of theirs is on screen.
QWidget* makeViewChooser(Session& session, Page page);

} // namespace vitrine
