#include "gui/engine/scene/Scene.h"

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
        other.classes.clear();
        other.attentionHeads = 0;
        other.normalisation.reset();
        other.scoring.reset();
    }
    return {run, other};
}

std::vector<QString*> Scene::photos()
{
    std::vector<QString*> paths{&run.photo, &comparePhoto, &run.joinedPhoto};
    for (QString& path : figure.otherPhotos)
        paths.push_back(&path);
    std::erase_if(paths, [](const QString* path) { return path->isEmpty(); });
    return paths;
}

std::vector<QString*> Scene::files()
{
    std::vector<QString*> paths = photos();
    for (QString* path : {&run.labels, &run.classes})
        if (!path->isEmpty())
            paths.push_back(path);
    return paths;
}

QStringList Scene::fileNames() const
{
    Scene copy = *this;
    QStringList names;
    for (const QString* path : copy.files())
        names << *path;
    return names;
}

} // namespace vitrine
