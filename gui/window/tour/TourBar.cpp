#include "gui/window/tour/TourControls.h"

namespace vitrine {

QWidget* makeTourBar(Session&)
{
    auto* bar = new QWidget;
    bar->hide();
    return bar;
}

std::vector<ActionSpec> tourActions(Session&)
{
    return {};
}

} // namespace vitrine
