#pragma once

#include "gui/window/state/Session.h"

#include <QWidget>

namespace vitrine {

/// Takes words during a talk in which the side panel is out of sight. It shows no scores, which may be hidden.
QWidget* makeSlideWordField(Session& session);

} // namespace vitrine
