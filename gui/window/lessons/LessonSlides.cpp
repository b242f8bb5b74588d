// How the view on screen gets into a lesson: as a new slide, or as a change to the current one.

#include "gui/engine/lessons/Manifest.h"
#include "gui/engine/lessons/SlideModels.h"
#include "gui/export/FolderSlide.h"
#include "gui/scene/Text.h"
#include "gui/window/dialogs/TextSlideDialog.h"
#include "gui/window/lessons/Lessons.h"
#include "gui/window/widgets/Question.h"

namespace vitrine {
namespace {

int insertSlide(Lesson& lesson, int current, const Slide& slide)
{
    lesson.slides.insert(lesson.slides.begin() + (current + 1), slide);
    return current + 1;
}

int replaceSlideView(Lesson& lesson, int current, const Slide& slide)
{
    lesson.slides[current].scene = slide.scene;
    lesson.slides[current].files = slide.files;
    return current;
}

} // namespace

void Lessons::capture(const Scene& scene, const SourceFiles& sources, const SlideEdit& edit,
                      const std::function<void()>& done)
{
    m_isCapturing = true;
    m_jobs.add([=, this] {
        return [=, this, lesson = m_editor.lesson(), current = m_editor.current(),
                isDark = m_session.preferences().isDark()](const Progress& progress) {
            CacheAccess access(m_session.cache(), progress);
            const Slide slide = captureSlide(withoutFolder(scene, isDark, access), sources, &access);
            Lesson trial = lesson;
            edit(trial, current, slide);
            toManifest(trial); // Refuses what is past a limit.
            return [=, this] {
                Lesson next = m_editor.lesson(); // The user may have gone on typing.
                const int index = edit(next, m_editor.current(), slide);
                m_editor.change(std::move(next), index);
                done();
            };
        };
    });
}

bool Lessons::captureView(const SlideEdit& edit, const QString& notice)
{
    const RenderedFigure& rendered = m_session.rendered();
    Scene scene = rendered.run ? m_session.exportableScene() : Scene();
    if (scene.run.photo.isCamera()) // Unless it is paused, the slide is the camera itself and holds no picture.
        scene.run.photo.frame = m_session.shownScene().run.photo.frame;
    const View* view = rendered.run ? &viewFor(scene.figure, rendered.run->shape()) : nullptr;
    if (!view || (view == rendered.view && !rendered.whyUnavailable.isEmpty())) {
        m_session.messages().report(makeError(Error::Code::Usage, "This view cannot be a slide",
                                              view ? rendered.whyUnavailable : "The model has not run."));
        return false;
    }
    const bool becomesPicture = rendered.folder && !isBuiltInFolder(scene.figure.folder);
    if (becomesPicture && !rendered.isComplete) {
        m_session.messages().report(
            makeError(Error::Code::Usage, "This view cannot be a slide yet", "Its photos are still being run."));
        return false;
    }
    const Phrases heading{view == rendered.view ? rendered.caption.title : view->info().label,
                          becomesPicture ? rendered.caption.subtitle : Phrases()};
    const QString title = heading.text().left(maximumSlideTitle);
    const auto withTitle = [=](Lesson& lesson, int current, Slide slide) {
        slide.title = title;
        return edit(lesson, current, slide);
    };
    capture(scene, rendered.sources, withTitle, [=, this, shown = m_session.shownScene()] {
        m_prefetcher.setShown(shown);
        m_session.messages().notify(notice.arg(m_editor.current() + 1));
    });
    return true;
}

bool Lessons::addSlide()
{
    const bool isFirst = m_editor.count() == 0;
    if (!captureView(insertSlide, "Added slide %1"))
        return false;
    if (isFirst || isReading())
        setPanel(Panel::Slides);
    return true;
}

bool Lessons::updateSlide()
{
    return captureView(replaceSlideView, "Updated slide %1");
}

bool Lessons::showsTextSlide() const
{
    return m_editor.slide() && m_editor.slide()->scene.kind() == SceneKind::Text && !m_prefetcher.isBusy() &&
           m_session.scene().kind() == SceneKind::Text;
}

void Lessons::writeTextSlide(bool isNew)
{
    if (isNew && !mayLeaveSlide())
        return;
    auto* dialog = isNew ? new TextSlideDialog(m_session, std::nullopt, {}, m_window)
                         : new TextSlideDialog(m_session, m_session.scene(), m_editor.slide()->title, m_window);
    connect(dialog, &TextSlideDialog::confirmed, this, [=, this](const Scene& scene, const QString& title) {
        const auto put = [=](Lesson& lesson, int current, const Slide& slide) {
            const int index = isNew ? insertSlide(lesson, current, slide) : replaceSlideView(lesson, current, slide);
            lesson.slides[index].title = title;
            return index;
        };
        capture(scene, {}, put, [this] {
            setPanel(Panel::Slides);
            m_prefetcher.show(m_editor.current());
        });
    });
    dialog->open();
}

void Lessons::useOpenModel()
{
    m_isCapturing = true;
    m_jobs.add([this] {
        return [this, slide = m_editor.slide() ? *m_editor.slide() : Slide(), run = m_session.scene().run,
                models = surroundingsOf(m_session).models](const Progress& progress) {
            CacheAccess access(m_session.cache(), progress);
            return [this, from = missingModelOf(slide, models, access), to = slideModelName(run, access)] {
                m_editor.change(withModelRenamed(m_editor.lesson(), from, to), m_editor.current());
                m_prefetcher.show(m_editor.current());
            };
        };
    });
}

void Lessons::waitForSlides()
{
    if (m_isCapturing)
        m_jobs.finish();
}

bool Lessons::settleChange(const QString& otherwise)
{
    const QString slide = QString("slide %1").arg(m_editor.current() + 1);
    const int answer = askUser(m_window, "Keep the view on screen?", "It differs from " + slide + '.',
                               {"Add a slide", "Update " + slide, otherwise});
    return answer == 2 || (answer >= 0 && (answer == 0 ? addSlide() : updateSlide()) && m_jobs.finish());
}

bool Lessons::mayLeaveSlide()
{
    using Change = SlidePrefetcher::Change;
    waitForSlides();
    // With the list put away, another view is other work, and no change to the slide.
    const Change change = m_prefetcher.change();
    if (isReading() && change != Change::None && m_session.rendered().run && !m_editor.slide()->question.isEmpty()) {
        const int answer = askUser(m_window, "Keep this view with your answer?", "It is what you will hand in.",
                                   {"Keep it", "Discard"});
        return answer == 1 || (answer == 0 && updateSlide() && m_jobs.finish());
    }
    if (m_presentation.isOn() || isReading() || !m_session.rendered().run || change == Change::None ||
        (change == Change::View && !showsPanel()))
        return true;
    return settleChange("Discard");
}

bool Lessons::mayWriteLesson()
{
    waitForSlides();
    return !showsPanel() || !m_session.rendered().run || m_prefetcher.change() != SlidePrefetcher::Change::Settings ||
           settleChange("Leave it out");
}

void Lessons::goTo(int index)
{
    const int current = m_editor.current();
    const int count = m_editor.count();
    if (index >= 0 && index < count && mayLeaveSlide())
        m_prefetcher.show(index > current ? index + m_editor.count() - count : index);
}

void Lessons::undoOrRedo(bool forwards)
{
    QUndoStack& history = m_editor.history();
    waitForSlides();
    if ((forwards ? history.canRedo() : history.canUndo()) && mayLeaveSlide()) {
        const bool wasChanged = m_prefetcher.change() != SlidePrefetcher::Change::None;
        forwards ? history.redo() : history.undo();
        if (wasChanged)
            m_prefetcher.show(m_editor.current());
    }
}

void Lessons::moveSlide(int from, int to)
{
    waitForSlides();
    m_editor.move(from, to);
}

void Lessons::removeSlide()
{
    waitForSlides();
    m_editor.remove();
}

void Lessons::present(bool isFromStart)
{
    if (mayLeaveSlide())
        m_presentation.start(isFromStart ? 0 : m_editor.current());
}

} // namespace vitrine
