#include "gui/window/state/Session.h"

#include "gui/engine/models/Explanations.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/models/Words.h"
#include "gui/export/CommandText.h"
#include "gui/views/tour/Step.h"

#include <QFileInfo>

namespace vitrine {
namespace {

/// Readies the scene for a view that the user is going to.
void enter(Scene& scene, const Query& lastPin)
{
    if (scene.figure.view.isEmpty())
        return;
    const View& view = viewNamed(scene.figure.view);
    if (const PlaybackAxis* axis = view.info().axis)
        axis->rewind(scene);
    if (view.page().fillsCanvas) {
        scene.comparePhoto = {};
        scene.compareModel.clear();
    }
    if (const int stop = tour::stopIndex(scene.figure.view);
        stop >= 0 && tour::stops()[stop].number < tour::firstTokenStep && !scene.figure.query.isPinned() &&
        scene.figure.query != Query())
        scene.figure.query = lastPin;
}

/// `figure` with the settings of that scope as `from` has them.
FigureSpec withSettings(const FigureSpec& figure, Setting::Scope scope, const Scene& from)
{
    Scene scene{.figure = figure};
    copySettings(scope, from, scene);
    return scene.figure;
}

} // namespace

bool isSameView(const Scene& a, const Scene& b)
{
    return a.figure.view == b.figure.view && a.figure.isGrid() == b.figure.isGrid() &&
           a.run.photo.name == b.run.photo.name && a.run.photo.frame == b.run.photo.frame && a.run.model == b.run.model;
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

Scene Session::shownScene() const
{
    Scene scene = m_renderedScene.run == m_scene.run ? m_scene : m_renderedScene;
    scene.sheet = m_scene.sheet;
    return scene;
}

Scene Session::exportableScene() const
{
    Scene scene = shownScene();
    if (!showsFolder(scene.figure) || !m_rendered.run->model->words) // A folder gives its own words.
        scene = withSettledWords(scene, *m_rendered.run->model);
    if (const RunSpec& shown = m_rendered.run->spec;
        shown.photo.name == scene.run.photo.name) // A video may be playing.
        scene.run.photo.frame = shown.photo.frame;
    if (scene.kind() == SceneKind::Text && scene.sheet.title.isEmpty())
        scene.sheet.title = m_slideTitle;
    scene.figure = settled(scene.figure, *m_rendered.run, m_rendered.view->defaultLayer(m_rendered.run->shape()));
    return essential(scene, viewFor(scene.figure, m_rendered.run->shape()));
}

void Session::setScene(const Scene& scene)
{
    if (scene == m_scene)
        return;
    const Scene before = std::exchange(m_scene, scene);
    m_photos.noteFrame(scene.run.photo);
    const FigureSpec& figure = m_scene.figure;
    m_page = figure.view.isEmpty() ? Page::Overview : viewNamed(figure.view).info().page;

    if (figure.query.isPinned())
        m_lastPin = figure.query;
    const Query previous = m_pageFigures[m_page].query;
    shareSettings(before);
    for (auto& [page, other] : m_pageFigures) {
        if (figure.query != previous && pageInfo(page).followsPin &&
            (figure.query.isPinned() || other.query.isPinned()))
            other.query = figure.query.isPinned() ? figure.query : Query();
    }
    m_pageFigures[m_page] = figure;

    if (before.run.model != m_scene.run.model || before.compareModel != m_scene.compareModel ||
        before.figure.columns != figure.columns)
        findMissingModel();
    if (before.figure.view != figure.view || before.figure.query != figure.query)
        m_preview.reset();
    emit sceneChanged();
}

void Session::showSlide(const Scene& scene)
{
    m_runBeforeSlides = preferredRun();
    m_slide = scene;
    m_suppliedPair = false;
    setScene(scene);
}

void Session::goBackTo(const Scene& scene)
{
    isOnSlide() ? showSlide(scene) : setScene(scene);
}

void Session::edit(const std::function<void(Scene&)>& change)
{
    Scene scene = m_scene;
    change(scene);
    if (scene.run.photo.name != m_scene.run.photo.name)
        adaptToNewPhoto(scene.run);
    if (scene.compareModel != m_scene.compareModel && scene.compareSettings == m_scene.compareSettings)
        scene.compareSettings.clear();
    if (std::vector<Patch>& masked = scene.run.experiments.masked;
        !masked.empty() && masked == m_scene.run.experiments.masked && !scene.run.hasGridOf(m_scene.run)) {
        masked.clear();
        m_messages.notify("The mask was for another grid of patches, and has been dropped");
    }
    supplyPhotos(scene);
    supplyFolder(scene);
    setScene(scene);
}

void Session::adaptToNewPhoto(RunSpec& run) const
{
    const RunSpec& before = m_scene.run;
    // The frame, levels and bands that flags gave before there was a photo are for the first one.
    if (run.photo.frame == 0 || (run.photo.frame == before.photo.frame && !before.photo.isEmpty()))
        run.photo.frame = m_photos.frameFor(run.photo.name);
    const auto isInFolder = [&](const Source& photo) {
        return !folder().isEmpty() && photo.name.startsWith(folder() + '/');
    };
    const bool isBeside = QFileInfo(run.photo.name).path() == QFileInfo(before.photo.name).path() ||
                          (isInFolder(run.photo) && isInFolder(before.photo));
    // Pictures from elsewhere may have other levels, unless taught classes have brought theirs.
    if (!before.photo.isEmpty() && run.classes.isEmpty() && run.levels == before.levels && run.bands == before.bands &&
        (!isBeside || run.photoOptions().guessesAsBefore())) {
        const PhotoOptions given = m_answers.optionsBeside(run.photo.name);
        run.levels = given.levels;
        run.bands = given.bands;
    }
}

void Session::supplyPhotos(Scene& scene)
{
    const View* view = namedView(scene.figure);
    if (view && view->info().showsAllPhotos &&
        (scene.figure.view != m_scene.figure.view || scene.figure.otherPhotos.isEmpty()))
        scene.figure.otherPhotos = sourcesOf(m_photos.paths());
    if (!view || !view->info().pairsPhotos) {
        if (std::exchange(m_suppliedPair, false) && scene.comparePhoto.name == m_scene.comparePhoto.name)
            scene.comparePhoto = {};
    } else if (scene.comparePhoto.isEmpty() || scene.comparePhoto.name == scene.run.photo.name) {
        QStringList others = m_photos.paths();
        others.removeAll(scene.run.photo.name);
        m_suppliedPair |= scene.comparePhoto.isEmpty();
        scene.comparePhoto.name = others.contains(m_scene.run.photo.name) ? m_scene.run.photo.name
                                  : others.contains(m_lastPair)           ? m_lastPair
                                                                          : others.value(0);
    }
    if (view && view->info().pairsPhotos)
        m_lastPair = scene.comparePhoto.name;
}

void Session::setPage(Page page)
{
    if (page == m_page)
        return;
    edit([&](Scene& scene) {
        scene.figure = m_pageFigures[page];
        enter(scene, m_lastPin);
    });
}

void Session::setView(const QString& name)
{
    edit([&](Scene& scene) { changeView(scene, name); });
}

void Session::changeView(Scene& scene, const QString& name) const
{
    scene.figure.view = name;
    scene.figure.firstLayer = 0;
    resetSettings(Setting::ResetWithView, scene);
    enter(scene, m_lastPin);
}

void Session::setSlideTitle(const QString& title)
{
    if (std::exchange(m_slideTitle, title) != title && m_scene.kind() == SceneKind::Text)
        emit sceneChanged();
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

void Session::setRendered(RenderedFigure rendered, const Scene& scene)
{
    m_renderedScene = scene;
    m_rendered = std::move(rendered);
    m_preferences.noteModels(m_rendered.models);
    m_photos.updateThumbnails(m_rendered.thumbnails);
    if (m_rendered.run && m_rendered.run->spec.labels == m_scene.run.labels && std::exchange(m_keepsIfShown, false))
        keepModelSettings(m_rendered.run->shape());
    emit renderedChanged();
    followOpeningMap();
    followDesign();
}

/// Each page of a new model opens on a view that its design has, where the page has one.
void Session::followDesign()
{
    const auto model = m_rendered.run ? m_rendered.run->model : nullptr;
    if (!model || std::exchange(m_followedDesign, model->key) == model->key)
        return;
    const auto adapt = [&](FigureSpec& figure) {
        std::erase_if(figure.methods,
                      [&](Method method) { return method != Method::Votes && lacksMethod(*model, method); });
        const View* view = namedView(figure);
        if (!view || view->suitsDesignOf(*model))
            return;
        const View* other = tabOf(view) ? tabOf(view)->viewFor(*model) : nullptr;
        for (const Tab& tab : tabs())
            if (!other && tab.page() == view->info().page)
                other = tab.viewFor(*model);
        figure.view = (other ? other : view)->name();
    };
    for (auto& [page, figure] : m_pageFigures)
        if (page != m_page)
            adapt(figure);
    if (!isOnSlide())
        edit([&](Scene& scene) { adapt(scene.figure); });
}

void Session::followOpeningMap()
{
    if (!m_rendered.run)
        return;
    const bool hasWords = m_rendered.run->model->words != nullptr;
    const QString opening = openingView(Page::Explain, m_rendered.run->model.get()).name();
    if (std::exchange(m_openingMap, opening) == opening)
        return;
    if (m_page != Page::Explain)
        m_pageFigures[Page::Explain].view = opening;
    if (isOnSlide())
        return;
    if (hasWords && m_scene.kind() == SceneKind::View && m_scene.figure.view.isEmpty()) {
        showWordMap();
    } else if (!hasWords && namedView(m_scene.figure) == &wordMapView()) {
        setView(opening);
        if (m_rendered.run->shape().classes == 0) // The model has nothing to explain.
            setPage(Page::Overview);
    }
}

void Session::addPhoto(const OpenPhoto& photo)
{
    const QStringList before = m_photos.paths();
    m_photos.put(photo);
    editFigures([&](FigureSpec& figure) { // A figure over all open photos stays so.
        if (namesOf(figure.otherPhotos) == before && !before.isEmpty() && !before.contains(photo.path))
            figure.otherPhotos << Source{photo.path};
    });
    if (photo.path == m_scene.run.photo.name) // The file may have changed.
        emit sceneChanged();
}

void Session::editFigures(const std::function<void(FigureSpec&)>& change)
{
    for (auto& [page, figure] : m_pageFigures)
        if (page != m_page)
            change(figure);
    edit([&](Scene& scene) { change(scene.figure); });
}

void Session::showPhoto(int index)
{
    if (index < 0 || index >= m_photos.count())
        return;
    revealPhoto();
    edit([&](Scene& scene) { scene.run.photo.name = m_photos.all()[index].path; });
}

void Session::closePhoto(int index)
{
    if (index < 0 || index >= m_photos.count())
        return;
    const QString path = m_photos.all()[index].path;
    m_photos.remove(index);
    editFigures([&](FigureSpec& figure) {
        remove(figure.otherPhotos, path);
        remove(figure.rows, path);
    });
    edit([&](Scene& scene) {
        if (scene.run.photo.name == path)
            scene.run.photo.name =
                m_photos.count() == 0 ? QString() : m_photos.all()[std::min(index, m_photos.count() - 1)].path;
        if (scene.comparePhoto.name == path || scene.comparePhoto.name == scene.run.photo.name)
            scene.comparePhoto = {};
    });
    if (m_photos.count() == 0)
        setRendered({}, {});
}

void Session::setModel(const QString& name)
{
    m_cache.reload(name);
    m_keepsIfShown = false;
    if (name == m_scene.run.model) {
        modelsChanged();
        return;
    }
    for (auto& [page, figure] : m_pageFigures) {
        figure = withSettings(figure, Setting::ResetWithModel, {});
        if (figure.query.kind == Query::Kind::Patch && m_rendered.run) // Its place on the photo suits any model.
            figure.query = Query::at(placeOf(m_rendered.run->geometryAt(m_rendered.at.layer), figure.query.patch));
        if (pageInfo(page).modelChoosesView)
            figure.view.clear();
    }
    edit([&](Scene& scene) {
        resetSettings(Setting::ResetWithModel, scene);
        scene.run.model = name;
        scene.run.inputSize.size = {};
        if (m_answers.has(name))
            copySettings(Setting::KeptWithModel, {m_answers.runOf(name)}, scene);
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
            if (m_missingModel.isEmpty() && missingDownload(run.model))
                m_missingModel = run.model;
        } catch (const Error&) { // A name that means nothing is reported when it is loaded.
        }
    }
}

void Session::reload()
{
    for (const SourceFile& source : m_rendered.sources)
        m_cache.reload(source.name);
    modelsChanged();
    emit reloaded();
}

} // namespace vitrine
