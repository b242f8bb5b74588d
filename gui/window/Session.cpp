#include "gui/window/Session.h"

#include "core/analysis/Faithfulness.h"
#include "gui/engine/Catalog.h"
#include "gui/figures/CommandText.h"

namespace vitrine {
namespace {

void moveToFront(QStringList& list, const QString& entry)
{
    list.removeAll(entry);
    list.prepend(entry);
    list = list.mid(0, 10);
}

} // namespace

const std::vector<PageInfo>& pages()
{
    static const std::vector<PageInfo> table{{Page::Overview, "Overview"},
                                             {Page::Heads, "Heads"},
                                             {Page::Explain, "Explain"},
                                             {Page::Experiment, "Experiment"}};
    return table;
}

Scene Session::liveScene() const
{
    Scene live = m_scene;
    if (m_preview)
        live.figure.query = Query::at(*m_preview);
    if (m_photoOnly) {
        live.figure.opacity = 0;
        live.figure.outline = 0;
    }
    return live;
}

Scene Session::exportableScene() const
{
    Scene scene = m_scene;
    scene.figure = settled(scene.figure, *m_stage.run);
    return essential(scene, viewFor(scene.figure, m_stage.run->shape()));
}

void Session::setScene(const Scene& scene)
{
    if (scene == m_scene)
        return;
    const Scene before = std::exchange(m_scene, scene);
    if (!m_scene.run.hasGridOf(before.run) && m_scene.run.experiments == before.run.experiments)
        m_scene.run.experiments.masked.clear();
    const FigureSpec& figure = m_scene.figure;
    m_page = figure.view.isEmpty() ? Page::Overview : viewNamed(figure.view).info().page;

    const Query previous = m_pageFigures[m_page].query;
    for (auto& [page, other] : m_pageFigures) {
        other.classNames = figure.classNames;
        other.classIndices = figure.classIndices;
        other.opacity = figure.opacity;
        other.colourMap = figure.colourMap;
        if (figure.query != previous && page != Page::Explain && (figure.query.isPinned() || other.query.isPinned()))
            other.query = figure.query.isPinned() ? figure.query : Query();
    }
    m_pageFigures[m_page] = figure;

    if (before.run.model != m_scene.run.model || before.compareModel != m_scene.compareModel)
        findMissingModel();
    if (before.figure.view != figure.view || before.figure.query != figure.query)
        m_preview.reset();
    emit sceneChanged();
    if (before.run.photo != m_scene.run.photo || before.comparePhoto != m_scene.comparePhoto)
        emit photosChanged();
}

void Session::edit(const std::function<void(Scene&)>& change)
{
    Scene scene = m_scene;
    change(scene);
    setScene(scene);
}

void Session::setPage(Page page)
{
    edit([&](Scene& scene) { scene.figure = m_pageFigures[page]; });
}

void Session::setPreview(std::optional<QPointF> place)
{
    if (std::exchange(m_preview, place) != place)
        emit sceneChanged();
}

void Session::setPhotoOnly(bool photoOnly)
{
    if (std::exchange(m_photoOnly, photoOnly) != photoOnly)
        emit sceneChanged();
}

void Session::setStage(Stage stage)
{
    m_stage = std::move(stage);
    if (m_stage.run && std::ranges::count(catalog(), m_stage.run->spec.model, &CatalogEntry::name) == 0)
        moveToFront(m_ownModels, m_stage.run->spec.model);
    emit stageChanged();
}

int Session::layer() const
{
    return m_scene.figure.layer > 0 && m_stage.run ? std::min(m_scene.figure.layer, m_stage.run->shape().layers)
                                                   : m_stage.at.layer + 1;
}

int Session::head() const
{
    return m_scene.figure.head > 0 && m_stage.run ? std::min(m_scene.figure.head, m_stage.run->shape().heads)
                                                  : m_stage.at.head.value_or(-1) + 1;
}

void Session::chooseClass(int slot, int classIndex)
{
    if (!m_stage.view->accepts("class"))
        setPage(Page::Explain);
    edit([&](Scene& scene) {
        FigureSpec& figure = scene.figure;
        std::vector<int> classes =
            applyChoices({.layer = m_stage.run->shape().layers - 1}, figure, *m_stage.run, OutOfRange::Clamp).classes;
        classes.resize(std::max(slot + 1, std::min(figure.classCount(), int(classes.size()))));
        classes[slot] = classIndex;
        if (classes.size() == 2 && classes[0] == classes[1])
            classes.pop_back();
        figure.classNames.clear();
        figure.classIndices = classes;
    });
}

void Session::stepLayer(int step)
{
    if (m_stage.run && m_stage.view->accepts("share"))
        edit([&](Scene& scene) { scene.figure.step = std::clamp(scene.figure.step + step, 0, curveSteps); });
    if (m_stage.run && m_stage.view->accepts("layer"))
        edit([&](Scene& scene) { scene.figure.layer = std::clamp(layer() + step, 1, m_stage.run->shape().layers); });
}

void Session::stepHead(int step)
{
    // On the Overview, "head 0" is all of them fused.
    if (m_stage.run && m_stage.view->accepts("head"))
        edit([&](Scene& scene) {
            scene.figure.head = std::clamp(head() + step, m_page == Page::Overview ? 0 : 1, m_stage.run->shape().heads);
        });
}

void Session::moveQuery(int down, int right)
{
    if (!m_stage.run || !m_stage.view->accepts("query"))
        return;
    const InputGeometry& geometry = m_stage.run->geometry;
    const Grid grid = geometry.grid();
    const Query& query = m_scene.figure.query;
    const std::optional<Patch> from =
        query.kind == Query::Kind::Place ? patchNear(geometry, query.place) : m_stage.at.patch;
    const Patch to = from ? Patch{std::clamp(from->row + down, 0, grid.rows - 1),
                                  std::clamp(from->column + right, 0, grid.columns - 1)}
                          : Patch{grid.rows / 2, grid.columns / 2};
    edit([&](Scene& scene) { scene.figure.query = Query::at(placeOf(geometry, to)); });
}

int Session::currentPhoto() const
{
    const auto found = std::ranges::find(m_photos, m_scene.run.photo, &OpenPhoto::path);
    return found == m_photos.end() ? -1 : int(found - m_photos.begin());
}

void Session::addPhoto(const OpenPhoto& photo)
{
    if (const auto open = std::ranges::find(m_photos, photo.path, &OpenPhoto::path); open != m_photos.end())
        *open = photo;
    else
        m_photos.push_back(photo);
    emit photosChanged();
    if (photo.path == m_scene.run.photo) // The file may have changed.
        emit sceneChanged();
}

void Session::showPhoto(int index)
{
    if (index >= 0 && index < int(m_photos.size()))
        edit([&](Scene& scene) { scene.run.photo = m_photos[index].path; });
}

void Session::closePhoto(int index)
{
    if (index < 0 || index >= int(m_photos.size()))
        return;
    const QString path = m_photos[index].path;
    m_photos.erase(m_photos.begin() + index);
    edit([&](Scene& scene) {
        if (scene.run.photo == path)
            scene.run.photo = m_photos.empty() ? QString() : m_photos[std::min(index, int(m_photos.size()) - 1)].path;
        if (scene.comparePhoto == path || scene.comparePhoto == scene.run.photo)
            scene.comparePhoto.clear();
    });
    if (m_photos.empty())
        setStage({});
    emit photosChanged();
}

void Session::noteRecent(const QString& path)
{
    moveToFront(m_recentFiles, path);
}

void Session::setModel(const QString& name)
{
    if (name == m_scene.run.model)
        return;
    // Layers, heads, sizes and names belong to one model. The query's place on the photo does not.
    const auto forget = [&](FigureSpec& figure) {
        figure.firstLayer = figure.layer = figure.head = 0;
        figure.scratch = Scratch::Auto;
        figure.classIndices.clear();
        if (figure.query.kind == Query::Kind::Patch && m_stage.run)
            figure.query = Query::at(placeOf(m_stage.run->geometry, figure.query.patch));
    };
    for (auto& [page, figure] : m_pageFigures)
        forget(figure);
    m_pageFigures[Page::Overview].view.clear();
    edit([&](Scene& scene) {
        scene.run = {scene.run.photo, name, {{}, scene.run.inputSize.keepShape}};
        scene.figure = m_pageFigures[m_page];
        if (scene.compareModel == name)
            scene.compareModel.clear();
    });
}

void Session::modelsChanged()
{
    findMissingModel();
    emit sceneChanged();
}

void Session::findMissingModel()
{
    m_missingModel.clear();
    for (const RunSpec& run : m_scene.runs()) {
        try {
            if (m_missingModel.isEmpty() && !modelSource(run.model).find())
                m_missingModel = run.model;
        } catch (const Error&) { // A name that means nothing is reported when it is loaded.
        }
    }
}

void Session::setDark(bool dark)
{
    m_dark = dark;
    emit themeChanged();
}

} // namespace vitrine
