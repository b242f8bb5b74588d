#include "gui/figures/View.h"

namespace vitrine {

std::vector<const View*> modelViews()
{
    return {};
}

} // namespace vitrine
