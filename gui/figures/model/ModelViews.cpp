#include "gui/figures/View.h"

namespace vitrine {

const View& modelCardView();
const View& filtersView();
const View& positionSimilarityView();
const View& distanceView();
const View& featuresView();
const View& tokenSimilarityView();
const View& tokenNormsView();

std::vector<const View*> modelViews()
{
    return {&modelCardView(), &filtersView(),         &positionSimilarityView(), &distanceView(),
            &featuresView(),  &tokenSimilarityView(), &tokenNormsView()};
}

} // namespace vitrine
