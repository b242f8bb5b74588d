#include "gui/window/lessons/SlidePrefetcher.h"

#include "gui/engine/KeptFiles.h"
#include "gui/export/Export.h"
#include "gui/window/state/FileOpener.h"

namespace vitrine {

SlideSurroundings surroundingsOf(const Session& session)
{
    SlideSurroundings surroundings{keptFolder(), session.preferences().ownModels()};
    surroundings.models.prepend(session.scene().run.model);
    surroundings.photos += session.photos().paths();
    return surroundings;
}

SlidePrefetcher::SlidePrefetcher(Session& session, RenderLoop& renderLoop, LessonEditor& editor)
    : m_session(session), m_renderLoop(renderLoop), m_editor(editor)
{
    connect(&m_loading, &JobRunner::failed, this, [this](const Error& error) {
        m_lacksModel = error.code() == Error::Code::Model;
        m_dress.hidden = HiddenPart::None; // There is nothing to reveal. The slide on screen stays as it is.
        emit changed();
        m_session.messages().report({error.code(), "Slide " + std::to_string(m_editor.current() + 1), error.what()});
    });
    connect(&session, &Session::reloaded, this, [this] {
        m_ahead.cancel();
        m_thumbnails.clear();
        m_prepared.clear();
    });
    connect(&session.preferences(), &Preferences::themeChanged, this, [this] {
        m_ahead.cancel();
        m_prepared.clear();
    });
    connect(&session, &Session::sceneChanged, this, &SlidePrefetcher::changed);
    // Queued, so that the RenderLoop has decided what it needs.
    connect(&session, &Session::renderedChanged, this, &SlidePrefetcher::workAhead, Qt::QueuedConnection);
    connect(&renderLoop, &RenderLoop::progressed, this, &SlidePrefetcher::workAhead, Qt::QueuedConnection);
    connect(&editor, &LessonEditor::changed, this, &SlidePrefetcher::workAhead, Qt::QueuedConnection);
}

void SlidePrefetcher::show(int index)
{
    if (index < 0 || index >= m_editor.count())
        return;
    m_shown.reset();
    m_lacksModel = false;
    const Slide& wanted = m_editor.lesson().slides[index];
    m_dress = {wanted.title, m_session.talk().isOn() ? wanted.hidden : HiddenPart::None, wanted.showsPredictions()};
    m_editor.select(index);
    m_loading.start([this, slide = *m_editor.slide(), openNow = m_session.scene().run.photo.name,
                     surroundings = surroundingsOf(m_session), &cache = m_session.cache()](const Progress& progress) {
        CacheAccess access(cache, progress);
        Scene scene = placeSlide(slide, surroundings, &access);
        if (showsNoPhoto(scene) && !openNow.isEmpty() && !Source{openNow}.moves())
            scene.run.photo.name = openNow;
        const Warnings warnings = access.warnings();
        std::vector<OpenPhoto> photos;
        for (const QString& path :
             namesOf(Sources{scene.run.photo, scene.comparePhoto} + scene.figure.otherPhotos + scene.figure.rows))
            if (!path.isEmpty() && !surroundings.photos.contains(path))
                photos.push_back(openPhoto(access, path));
        return [=, this]() mutable {
            for (const OpenPhoto& photo : photos)
                m_session.addPhoto(photo);
            scene.sheet = m_session.scene().sheet;
            scene.figure.simple = m_isSimple.value_or(scene.figure.simple);
            m_shown = scene;
            if (m_session.talk().isOn())
                m_session.talk().setDress(m_dress);
            m_session.showSlide(scene);

            m_renderLoop.draw();
            m_session.messages().warn(warnings);
            emit shown();
            emit changed();
        };
    });
    emit changed();
}

SlidePrefetcher::Change SlidePrefetcher::change() const
{
    if (!m_shown || !m_editor.slide() || m_session.scene().run.photo.isEmpty())
        return Change::None;
    if (!isSameView(m_session.scene(), *m_shown))
        return Change::View;
    const auto chosenPart = [](Scene scene) {
        scene.sheet = {};
        // An axis that plays once moves by itself.
        if (const PlaybackAxis* axis = scene.figure.view.isEmpty() ? nullptr : viewNamed(scene.figure.view).info().axis)
            axis->rewind(scene);
        return scene;
    };
    return chosenPart(m_session.scene()) == chosenPart(*m_shown) ? Change::None : Change::Settings;
}

void SlidePrefetcher::setShown(const std::optional<Scene>& scene)
{
    m_shown = scene;
    m_lacksModel = false;
    emit changed();
}

void SlidePrefetcher::noteAbandoned(const Scene& scene)
{
    if (scene != m_shown)
        return;
    m_dress.hidden = HiddenPart::None;
    setShown(std::nullopt); // What comes back is another slide, not a change to this one.
}

void SlidePrefetcher::setPresenting(bool presenting)
{
    m_isSimple.reset();
    m_prepared.clear();
    m_session.talk().setOn(presenting);
    m_renderLoop.draw();
}

void SlidePrefetcher::setHidden(HiddenPart hidden)
{
    m_dress.hidden = hidden;
    m_dress.hasPredictions |= hidden == HiddenPart::Both; // Empty bars promise the predictions.
    if (!isBusy()) {                                      // While a slide loads, the one before is still on screen.
        m_session.talk().setDress(m_shown ? m_dress : SlideDress{.hidden = hidden});
        m_renderLoop.draw();
    }
    emit changed();
}

void SlidePrefetcher::setSimple(bool simple)
{
    m_isSimple = simple;
    if (m_shown)
        m_shown->figure.simple = simple;
    m_session.edit([&](Scene& scene) { scene.figure.simple = simple; });
}

const SlidePrefetcher::Prepared* SlidePrefetcher::prepared(int index) const
{
    if (index < 0 || index >= m_editor.count())
        return nullptr;
    const auto found = std::ranges::find(m_prepared, m_editor.lesson().slides[index], &Prepared::slide);
    return found == m_prepared.end() ? nullptr : &*found;
}

QImage SlidePrefetcher::preview() const
{
    if (m_dress.hidden != HiddenPart::None && change() != Change::None) // The picture is of the slide as it was made.
        return {};
    const Prepared* coming = prepared(m_editor.current() + int(m_dress.hidden == HiddenPart::None));
    return coming ? coming->preview : QImage();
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
    if (const QStringList models = QStringList{m_session.missingModel()} + m_session.preferences().ownModels();
        std::exchange(m_models, models) != models) {
        std::erase_if(m_thumbnails, [](const Thumbnail& each) { return each.image.isNull(); });
        std::erase_if(m_prepared, [](const Prepared& each) { return each.preview.isNull(); });
    }
    if (m_renderLoop.isWorking() || !(m_session.talk().isOn() || m_wantsThumbnails)) {
        m_ahead.cancel();
        return;
    }
    if (isBusy() || !m_renderLoop.isSettled())
        return;

    const std::vector<Slide>& slides = m_editor.lesson().slides;
    const int next = m_editor.current() + 1;
    for (int i = next - int(m_dress.hidden != HiddenPart::None);
         m_session.talk().isOn() && i <= next && i < m_editor.count(); ++i) {
        if (prepared(i))
            continue;
        if (!m_ahead.isBusy() || m_preparing != slides[i].scene)
            prepare(slides[i], true);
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
    m_ahead.start([=, this, surroundings = surroundingsOf(m_session), dark = m_session.preferences().isDark(),
                   &cache = m_session.cache()](const Progress& progress) {
        const auto access = std::make_shared<CacheAccess>(cache, Progress{progress.stop});
        QImage image;
        QImage preview;
        try {
            Scene scene = placeSlide(slide, surroundings, access.get());
            if (isNext)
                preview = renderFigure(scene, *access,
                                       {.size = {1024, 576},
                                        .dark = dark,
                                        .slide = SlideDress{slide.title, HiddenPart::None, slide.showsPredictions()}})
                              .image;
            scene.sheet = {
                .width = 576, .hasTitle = false, .hasCaption = false, .hasColourBar = false, .hasPredictions = false};
            image = renderScene(scene, *access).scaledToWidth(192, Qt::SmoothTransformation);
        } catch (const std::exception&) { // The slide says what is wrong when it is shown.
        }
        return [=, this] {
            if (isNext) {
                const int current = m_editor.current();
                std::erase_if(m_prepared, [&](const Prepared& each) {
                    return !std::ranges::any_of(std::array{current, current + 1}, [&](int index) {
                        return index >= 0 && index < m_editor.count() && m_editor.lesson().slides[index] == each.slide;
                    });
                });
                m_prepared.push_back({slide, preview, access});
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
