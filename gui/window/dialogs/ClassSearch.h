#pragma once

#include "gui/window/state/Session.h"

class QWidget;

namespace vitrine {

/// A pop-up at `position`, on the screen, that searches all classes and makes one class A (0) or B (1).
void showClassSearch(Session& session, int slot, QPoint position, QWidget* parent);

} // namespace vitrine
