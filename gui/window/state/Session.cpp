#include "gui/window/state/Session.h"

#include "gui/engine/models/ModelSource.h"
#include "gui/engine/models/Words.h"
#include "gui/export/CommandText.h"
#include "gui/io/video/VideoFile.h"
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
        scene.comparePhoto.clear();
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
    return a.figure.view == b.figure.view && a.figure.isGrid() == b.figure.isGrid() && a.run.photo == b.run.photo &&
           a.run.frame == b.run.frame && a.run.model == b.run.model;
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
    Scene scene = withSettledWords(shownScene(), *m_rendered.run->model);
    if (const RunSpec& shown = m_rendered.run->spec; shown.photo == scene.run.photo) // It may be playing.
        scene.run.frame = shown.frame;
    scene.figure = settled(scene.figure, *m_rendered.run);
    return essential(scene, viewFor(scene.figure, m_rendered.run->shape()));
}

void Session::setScene(const Scene& scene)
{
    if (scene == m_scene)
        return;
    const Scene before = std::exchange(m_scene, scene);
    if (const auto open = std::ranges::find(m_photos, scene.run.photo, &OpenPhoto::path); open != m_photos.end())
        open->frame = std::max(1, scene.run.frame);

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
    if (before.run.photo != m_scene.run.photo || before.comparePhoto != m_scene.comparePhoto)
        emit photosChanged();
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

void Session::setPresenting(bool presenting)
{
    m_runBeforeSlides = preferredRun();
    m_isPresenting = presenting;
}

void Session::edit(const std::function<void(Scene&)>& change)
{
    Scene scene = m_scene;
    change(scene);
    if (scene.run.photo != m_scene.run.photo) { // A video opens where it was left, unless a flag has named a frame.
        const auto open = std::ranges::find(m_photos, scene.run.photo, &OpenPhoto::path);
        const int left = open == m_photos.end() ? 1 : open->frame;
        const int first = isVideo(scene.run.photo) ? 1 : 0;
        scene.run.frame = m_scene.run.photo.isEmpty() ? std::max(first, scene.run.frame) : first * left;
        // Pictures from elsewhere may have other levels. Those of flags and of taught classes stay.
        if (!m_scene.run.photo.isEmpty() && scene.run.classes.isEmpty()) {
            const RunSpec given = m_photoAnswers.value(QFileInfo(scene.run.photo).path());
            const bool isBeside = QFileInfo(scene.run.photo).path() == QFileInfo(m_scene.run.photo).path();
            if (!isBeside || scene.run.photoOptions().guessesAsBefore()) {
                scene.run.levels = given.levels;
                scene.run.bands = given.bands;
            }
        }
    }
    if (scene.compareModel != m_scene.compareModel)
        scene.compareSettings.clear();
    if (!scene.run.hasGridOf(m_scene.run) && scene.run.experiments == m_scene.run.experiments)
        scene.run.experiments.masked.clear();
    supplyPhotos(scene);
    setScene(scene);
}

void Session::supplyPhotos(Scene& scene)
{
    const View* view = namedView(scene.figure);
    if (view && view->info().showsAllPhotos &&
        (scene.figure.view != m_scene.figure.view || scene.figure.otherPhotos.isEmpty()))
        scene.figure.otherPhotos = photoPaths();
    if (!view || !view->info().pairsPhotos) {
        if (std::exchange(m_suppliedPair, false) && scene.comparePhoto == m_scene.comparePhoto)
            scene.comparePhoto.clear();
    } else if (scene.comparePhoto.isEmpty() || scene.comparePhoto == scene.run.photo) {
        QStringList others = photoPaths();
        others.removeAll(scene.run.photo);
        m_suppliedPair |= scene.comparePhoto.isEmpty();
        scene.comparePhoto = others.contains(m_scene.run.photo) ? m_scene.run.photo
                             : others.contains(m_lastPair)      ? m_lastPair
                                                                : others.value(0);
    }
    if (view && view->info().pairsPhotos)
        m_lastPair = scene.comparePhoto;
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
    edit([&](Scene& scene) {
        scene.figure.view = name;
        scene.figure.firstLayer = 0;
        resetSettings(Setting::ResetWithView, scene);
        enter(scene, m_lastPin);
    });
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
    noteOwnModels();
    for (OpenPhoto& photo : m_photos) // A photo that changed while it was out of sight has been read anew.
        if (const QImage shown = m_rendered.thumbnails.value(photo.path, photo.thumbnail);
            std::exchange(photo.thumbnail, shown).cacheKey() != shown.cacheKey())
            emit photosChanged();
    if (m_rendered.run && m_rendered.run->spec.labels == m_scene.run.labels && std::exchange(m_keepsIfShown, false))
        keepModelSettings(m_rendered.run->shape());
    emit renderedChanged();
    followWords();
}

void Session::followWords()
{
    if (!m_rendered.run)
        return;
    const bool hasWords = m_rendered.run->model->words != nullptr;
    if (std::exchange(m_hadWords, hasWords) == hasWords)
        return;
    const QString opening = openingView(Page::Explain, hasWords).name();
    if (m_page != Page::Explain)
        m_pageFigures[Page::Explain].view = opening;
    else if (!isOnSlide() && !hasWords && m_scene.figure.view == openingView(Page::Explain, true).name())
        setView(opening);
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
        appendPhoto(photo);
    emit photosChanged();
    if (photo.path == m_scene.run.photo) // The file may have changed.
        emit sceneChanged();
}

void Session::appendPhoto(const OpenPhoto& photo)
{
    const QStringList before = photoPaths();
    m_photos.push_back(photo);
    editFigures([&](FigureSpec& figure) { // One that is over all open photos stays so.
        if (figure.otherPhotos == before && !before.isEmpty())
            figure.otherPhotos << photo.path;
    });
}

void Session::editFigures(const std::function<void(FigureSpec&)>& change)
{
    for (auto& [page, figure] : m_pageFigures)
        if (page != m_page)
            change(figure);
    edit([&](Scene& scene) { change(scene.figure); });
}

QStringList Session::photoPaths() const
{
    QStringList paths;
    for (const OpenPhoto& photo : m_photos)
        paths << photo.path;
    return paths;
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
    editFigures([&](FigureSpec& figure) {
        figure.otherPhotos.removeAll(path);
        figure.rows.removeAll(path);
    });
    edit([&](Scene& scene) {
        if (scene.run.photo == path)
            scene.run.photo = m_photos.empty() ? QString() : m_photos[std::min(index, int(m_photos.size()) - 1)].path;
        if (scene.comparePhoto == path || scene.comparePhoto == scene.run.photo)
            scene.comparePhoto.clear();
    });
    if (m_photos.empty())
        setRendered({}, {});
    emit photosChanged();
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
            figure.query = Query::at(placeOf(m_rendered.run->geometry, figure.query.patch));
        if (pageInfo(page).modelChoosesView)
            figure.view.clear();
    }
    edit([&](Scene& scene) {
        resetSettings(Setting::ResetWithModel, scene);
        scene.run.model = name;
        scene.run.inputSize.size = {};
        if (m_modelSettings.contains(name))
            copySettings(Setting::KeptWithModel, {runOf(name)}, scene);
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

void Session::setDark(bool dark)
{
    m_dark = dark;
    emit themeChanged();
}

} // namespace vitrine
