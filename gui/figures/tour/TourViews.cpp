#include "gui/figures/View.h"

namespace vitrine {

std::vector<const View*> tourViews()
{
    return {};
}

} // namespace vitrine
