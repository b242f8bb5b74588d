#pragma once

#include "gui/window/state/Session.h"

class QWidget;

namespace vitrine {

/// One segment a view. It offers those that suit the model, and shows itself while their page is on screen.
QWidget* makeViewChooser(Session& session, const std::vector<const View*>& offered);

/// For the side panel: one chooser for each section of a page's views, under its heading.
QWidget* makeSectionedViewChooser(Session& session, Page page);

} // namespace vitrine
