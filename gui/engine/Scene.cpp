#include "gui/engine/Scene.h"

namespace vitrine {

bool RunSpec::hasGridOf(const RunSpec& other) const
{
    return model == other.model && inputSize == other.inputSize &&
           (!inputSize.keepShape || (photo == other.photo && joinedPhoto == other.joinedPhoto));
}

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
