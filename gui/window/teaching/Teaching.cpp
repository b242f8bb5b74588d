#include "gui/window/teaching/Teaching.h"

namespace vitrine {

std::vector<ActionSpec> teachingActions(Session&, QWidget*)
{
    return {};
}

bool takeClasses(Session&, const QString&)
{
    return false;
}

} // namespace vitrine
