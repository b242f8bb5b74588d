#include "gui/scene/Scene.h"

#include "gui/scene/Setting.h"

namespace vitrine {
namespace {

/// Another model takes none of the settings that describe the first.
RunSpec withModel(const RunSpec& run, const QString& model)
{
    Scene scene{.run = run};
    if (std::exchange(scene.run.model, model) != model)
        resetSettings(Setting::ResetWithModel, scene);
    scene.run.experiments = run.experiments;
    scene.run.distortions = run.distortions;
    scene.run.pastedPhoto = run.pastedPhoto;
    scene.run.pastedRegion = run.pastedRegion;
    scene.run.guessesAsBefore = run.guessesAsBefore;
    return scene.run;
}

void addColumnValues(std::vector<QString*>& values, FigureSpec& figure, const Setting& each)
{
    for (GridColumn& column : figure.columns)
        if (const auto found = column.settings.find(each.flag); found != column.settings.end())
            values.push_back(&found->second);
}

} // namespace

void RunSpec::setPaste(const Source& source, const QRectF& region)
{
    Scene rounded;
    setting::pasteRegion.set(rounded, setting::pasteRegion.get({RunSpec{.pastedRegion = region}}));
    pastedPhoto = source;
    pastedRegion = rounded.run.pastedRegion;
}

void RunSpec::setExperiments(const RunSpec& other)
{
    experiments = other.experiments;
    distortions = other.distortions;
    joinedPhoto = other.joinedPhoto;
    pastedPhoto = other.pastedPhoto;
    pastedRegion = other.pastedRegion;
}

RunSpec RunSpec::withoutExperiments() const
{
    RunSpec plain = *this;
    plain.setExperiments({});
    return plain;
}

bool RunSpec::hasGridOf(const RunSpec& other) const
{
    return model == other.model && inputSize == other.inputSize &&
           (!inputSize.keepShape || (photo.name == other.photo.name && joinedPhoto.name == other.joinedPhoto.name));
}

SceneKind Scene::kind() const
{
    if (figure.view == FigureSpec::textSlide)
        return SceneKind::Text;
    return figure.isGrid() || compares() ? SceneKind::Cells : SceneKind::View;
}

std::vector<RunSpec> Scene::runs() const
{
    if (figure.isGrid()) {
        std::vector<RunSpec> all{run};
        for (const Source& photo : rowPhotos())
            for (const GridColumn& column : figure.columns)
                if (const RunSpec each = cell(photo, column).run; std::ranges::count(all, each) == 0)
                    all.push_back(each);
        return all;
    }
    if (!compares())
        return {run};
    Scene second{.run = compareModel.isEmpty() ? run : withModel(run, compareModel)};
    for (const QString& pair : compareModel.isEmpty() ? QStringList() : compareSettings)
        settingForFlag(pair.section('=', 0, 0)).set(second, pair.section('=', 1));
    RunSpec& other = second.run;
    if (!compareModel.isEmpty()) // So a snapshot can stand beside its finished model.
        other.snapshot.reset();
    if (!comparePhoto.isEmpty())
        other.photo = comparePhoto.beside(run.photo);
    return {run, other};
}

Sources Scene::rowPhotos() const
{
    return contains(figure.rows, run.photo.name) ? figure.rows : Sources{run.photo} + figure.rows;
}

Scene Scene::cell(const Source& photo, const GridColumn& column) const
{
    Scene scene{.run = run};
    for (const Setting& each : SettingList{setting::look, setting::highNorm, setting::colourMap, setting::opacity,
                                           setting::outline, setting::simple})
        each.copy(*this, scene);
    if (const auto model = column.settings.find(setting::model.flag); model != column.settings.end())
        scene.run = withModel(run, model->second);
    scene.run.photo = photo.beside(run.photo);
    scene.figure.view = column.view;
    for (const auto& [flag, text] : column.settings) {
        if (text.isEmpty())
            settingForFlag(flag).copy({}, scene);
        else
            settingForFlag(flag).set(scene, text);
    }
    return scene;
}

void Scene::setForModel(const QString& model, const QString& flag, const QString& text)
{
    const Setting& each = settingForFlag(flag);
    Scene trial;
    each.set(trial, text);
    for (GridColumn& column : figure.columns)
        if (const auto own = column.settings.find(setting::model.flag);
            own != column.settings.end() && own->second == model)
            column.settings[flag] = text;
    if (compareModel == model && each == setting::model) {
        compareModel = text;
    } else if (compareModel == model && run.model != model) {
        compareSettings.removeIf([&](const QString& pair) { return pair.section('=', 0, 0) == flag; });
        compareSettings << flag + '=' + text;
    }
    if (run.model == model)
        each.set(*this, text);
}

std::vector<QString*> Scene::models()
{
    std::vector<QString*> names{&run.model, &compareModel};
    addColumnValues(names, figure, setting::model);
    std::erase_if(names, [](const QString* name) { return name->isEmpty(); });
    return names;
}

std::vector<Source*> Scene::photos()
{
    std::vector<Source*> sources{&run.photo, &comparePhoto, &run.joinedPhoto, &run.pastedPhoto, &figure.keptFigure};
    for (Sources* list : {&figure.otherPhotos, &figure.rows})
        for (Source& source : *list)
            sources.push_back(&source);
    std::erase_if(sources, [](const Source* source) { return source->isEmpty(); });
    return sources;
}

std::vector<QString*> Scene::files()
{
    std::vector<QString*> paths;
    for (Source* source : photos())
        paths.push_back(&source->name);
    std::ranges::copy(dataFiles(), std::back_inserter(paths));
    return paths;
}

std::vector<QString*> Scene::dataFiles()
{
    std::vector<QString*> paths{&run.labels, &run.classes, &figure.mapFile};
    addColumnValues(paths, figure, setting::labels);
    addColumnValues(paths, figure, setting::classes);
    addColumnValues(paths, figure, setting::mapFile);
    std::erase_if(paths, [](const QString* path) { return path->isEmpty(); });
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

Scene withoutModel(Scene scene)
{
    resetSettings(Setting::ResetWithModel, scene);
    for (const Setting& each : SettingList{setting::model, setting::compareModel, setting::compareSettings})
        each.copy({}, scene);
    return scene;
}

} // namespace vitrine
