#include "gui/engine/Scene.h"

namespace vitrine {

std::vector<RunSpec> Scene::runs() const
{
    if (!compares())
        return {run};
    RunSpec other = run;
    if (!comparePhoto.isEmpty())
        other.photo = comparePhoto;
    if (!compareModel.isEmpty() && compareModel != run.model) {
        other.model = compareModel;
        other.labels.clear();
    }
    return {run, other};
}

} // namespace vitrine
