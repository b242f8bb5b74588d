#include "gui/window/lessons/SlidePrefetcher.h"

#include "gui/engine/KeptFiles.h"
#include "gui/figures/export/Export.h"
#include "gui/window/state/FileOpener.h"

namespace vitrine {

SlideSurroundings surroundingsOf(const Session& session)
{
    SlideSurroundings surroundings{keptFolder(), session.ownModels()};
    surroundings.models.prepend(session.scene().run.model);
    surroundings.photos += session.photoPaths();
    return surroundings;
}

SlidePrefetcher::SlidePrefetcher(Session& session, RenderLoop& renderLoop, LessonEditor& editor)
    : m_session(session), m_renderLoop(renderLoop), m_editor(editor)
{
    connect(&m_loading, &JobRunner::failed, this, [this](const Error& error) {
        emit m_session.problem({error.code(), "Slide " + std::to_string(m_editor.current() + 1), error.what()});
    });
    connect(&session, &Session::reloaded, this, [this] { // A slide follows its model's weights.
        m_ahead.cancel();
        m_thumbnails.clear();
        m_next.reset();
    });
    // Queued, so that the RenderLoop has decided what it needs.
    connect(&session, &Session::renderedChanged, this, &SlidePrefetcher::workAhead, Qt::QueuedConnection);
    connect(&renderLoop, &RenderLoop::progressed, this, &SlidePrefetcher::workAhead, Qt::QueuedConnection);
    connect(&editor, &LessonEditor::changed, this, &SlidePrefetcher::workAhead, Qt::QueuedConnection);
}

void SlidePrefetcher::show(int index)
{
    if (index < 0 || index >= m_editor.count())
        return;
    m_editor.select(index);
    m_loading.start([this, slide = *m_editor.slide(), surroundings = surroundingsOf(m_session),
                     &cache = m_session.cache()](const Progress& progress) {
        Scene scene = placeSlide(slide, surroundings);
        CacheAccess access(cache, progress);
        std::vector<OpenPhoto> photos;
        for (const QString& path : QStringList{scene.run.photo, scene.comparePhoto} + scene.figure.otherPhotos)
            if (!path.isEmpty() && !surroundings.photos.contains(path))
                photos.push_back(openPhoto(access, path));
        return [=, this]() mutable {
            for (const OpenPhoto& photo : photos)
                m_session.addPhoto(photo);
            scene.sheet = m_session.scene().sheet;
            m_shown = scene;
            if (m_isPresenting)
                m_renderLoop.setSlideTitle(slide.title);
            m_session.setScene(scene);

            m_renderLoop.draw();
            emit shown();
        };
    });
}

bool SlidePrefetcher::hasStrayed() const
{
    Scene now = m_session.scene();
    now.sheet = m_shown ? m_shown->sheet : now.sheet;
    return m_shown && now != *m_shown;
}

void SlidePrefetcher::setPresenting(bool presenting)
{
    m_isPresenting = presenting;
    m_next.reset();
    m_held = {};
    m_renderLoop.setSlideTitle(presenting ? std::optional(QString()) : std::nullopt);
    m_renderLoop.draw();
}

void SlidePrefetcher::setWantsThumbnails(bool wants)
{
    m_wantsThumbnails = wants;
    workAhead();
}

QImage SlidePrefetcher::thumbnail(const Slide& slide) const
{
    const auto found = std::ranges::find(m_thumbnails, slide.scene, &Thumbnail::scene);
    return found == m_thumbnails.end() ? QImage() : found->image;
}

void SlidePrefetcher::workAhead()
{
    if (const QStringList models = QStringList{m_session.missingModel()} + m_session.ownModels();
        std::exchange(m_models, models) != models) {
        std::erase_if(m_thumbnails, [](const Thumbnail& each) { return each.image.isNull(); });
        m_next.reset();
    }
    if (m_renderLoop.isWorking() || !(m_isPresenting || m_wantsThumbnails)) {
        m_ahead.cancel();
        return;
    }
    if (isBusy() || !m_renderLoop.isSettled())
        return;

    const std::vector<Slide>& slides = m_editor.lesson().slides;
    const int next = m_editor.current() + 1;
    if (m_isPresenting && next < m_editor.count() && m_next != slides[next].scene) {
        if (!m_ahead.isBusy() || m_preparing != slides[next].scene)
            prepare(slides[next], true);
        return;
    }
    for (int i = 0; i < m_editor.count() && !m_ahead.isBusy(); ++i) {
        const Slide& slide = slides[(m_editor.current() + i) % m_editor.count()];
        if (std::ranges::count(m_thumbnails, slide.scene, &Thumbnail::scene) == 0)
            prepare(slide, false);
    }
}

void SlidePrefetcher::prepare(const Slide& slide, bool isNext)
{
    m_preparing = slide.scene;
    m_ahead.start([=, this, surroundings = surroundingsOf(m_session),
                   &cache = m_session.cache()](const Progress& progress) {
        const auto access = std::make_shared<CacheAccess>(cache, Progress{progress.stop});
        QImage image;
        try {
            Scene scene = placeSlide(slide, surroundings);
            scene.sheet = {
                .width = 576, .hasTitle = false, .hasCaption = false, .hasColourBar = false, .hasPredictions = false};
            image = renderScene(scene, *access).scaledToWidth(192, Qt::SmoothTransformation);
        } catch (const std::exception&) { // The slide says what is wrong when it is shown.
        }
        return [=, this] {
            if (isNext) {
                m_next = slide.scene;
                m_held = {access, m_held[0]};
            }
            keepThumbnail(slide.scene, image);
            workAhead();
        };
    });
}

void SlidePrefetcher::keepThumbnail(const Scene& scene, const QImage& image)
{
    std::erase_if(m_thumbnails, [&](const Thumbnail& each) {
        return each.scene == scene || (m_thumbnails.size() > maximumSlides &&
                                       std::ranges::count(m_editor.lesson().slides, each.scene, &Slide::scene) == 0);
    });
    m_thumbnails.push_back({scene, image});
    emit thumbnailsChanged();
}

} // namespace vitrine
