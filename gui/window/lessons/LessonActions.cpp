#include "gui/engine/lessons/LessonFile.h"
#include "gui/window/lessons/DeckDialog.h"
#include "gui/window/lessons/Lessons.h"

#include <QFileDialog>

namespace vitrine {

void Lessons::openExport(const std::function<void()>& toFigure)
{
    if (!mayWriteLesson())
        return;
    const Deck deck{.lesson = m_editor.lesson(), .title = m_editor.title(), .surroundings = surroundingsOf(m_session)};
    (new DeckDialog(m_session, deck, m_window, toFigure))->open();
}

std::vector<ActionSpec> Lessons::actionTable(const std::function<void(const QString&)>& openPath,
                                             const std::function<void()>& exportLesson)
{
    std::vector<ActionSpec> table;
    QString group;
    const auto add = [&](const QString& id, const QString& text, const QString& keys, const QString& icon,
                         const std::function<void()>& run,
                         const std::function<bool()>& isPossible = {}) -> ActionSpec& {
        return table.emplace_back(
            ActionSpec{id, "Lesson" + group, text, keys, icon, ActionSpec::Nothing, run, {}, isPossible});
    };
    const auto hasSlides = [this] { return m_editor.count() > 0; };
    const auto isBlank = [this] { return m_editor.count() == 0 && m_editor.file().isEmpty() && !m_jobs.isBusy(); };
    const auto startAnew = [this] {
        if (!maySetAside())
            return;
        close();
        setPanel(Panel::Slides);
    };
    const auto choose = [=, this] {
        openPath(QFileDialog::getOpenFileName(m_window, "Open a lesson", lastFolder(),
                                              "Lessons (*" + lessonSuffix + ");;All files (*)"));
    };
    const auto read = [this] {
        if (!mayLeaveSlide())
            return;
        setPanel(Panel::Reader);
        m_prefetcher.show(m_editor.current());
    };
    const auto uncover = [this] {
        m_isCovered = false;
        setPanel(m_panel == Panel::None ? Panel::Slides : m_panel);
    };
    const auto revert = [this] {
        waitForSlides();
        m_prefetcher.show(m_editor.current());
    };
    const auto isNotPresenting = [this] { return !m_presentation.isOn(); };

    add("new lesson", "New lesson", {}, {}, startAnew);
    add("open lesson", "Open a lesson…", {}, {}, choose);
    group = "/shipped";
    for (const QString& path : shippedLessons())
        add(path, "Take “" + lessonTitle(path) + "”", {}, "easel", [=] { openPath(path); });
    group = "/use";
    add("new text slide", "New text slide…", {}, "card-text", [this] { writeTextSlide(true); });
    add("read lesson", "Read, with the notes", {}, {}, read, [=] { return hasSlides() && isNotPresenting(); });
    add(
        "present", "Present from the start", "F5", {}, [this] { present(true); }, hasSlides);
    group = "/save";
    add(
        "save lesson", "Save the lesson", "Ctrl+S; Ctrl+Shift+S", {},
        [=, this] { return isBlank() ? saveViewAsLesson() : mayWriteLesson() && save(); },
        [=, this] { return isBlank() ? m_session.rendered().run != nullptr : hasUnsavedWork(); });
    add(
        "save lesson as", "Save the lesson as…", {}, {}, [this] { return mayWriteLesson() && saveAs(); }, hasSlides);
    add(
        "save for students", "Save a copy for students…", {}, {}, [this] { saveForStudents(); }, hasSlides);
    add("export lesson", "Export the lesson…", {}, {}, exportLesson, hasSlides);

    group = ActionSpec::buttons;
    add("add slide", "Add to lesson", "Ctrl+L", "plus-lg", [this] { addSlide(); }).needs = ActionSpec::Figure;
    add(
        "edit text slide", "Edit the text…", {}, {}, [this] { writeTextSlide(false); },
        [this] { return showsTextSlide(); });
    add(
        "slides", "Show the slides", "L", "collection-play",
        [this] { setPanel(m_panel == Panel::Slides ? Panel::None : Panel::Slides); }, isNotPresenting)
        .isOn = [this] { return m_panel == Panel::Slides; };
    add(
        "hand in", "Hand in…", {}, {}, [this] { handIn(); }, [this] { return m_editor.lesson().hasQuestions(); });
    add("stop reading", "Stop reading", {}, "x-lg", [this] { setPanel(Panel::None); });
    add(
        "present here", "Present from this slide", "Shift+F5", "easel", [this] { present(false); }, hasSlides);
    add("uncover", "Show the slides and notes", {}, {}, uncover, [this] { return isCovered(); });
    add(
        "update slide", "Update the slide to this view", {}, "arrow-repeat", [this] { updateSlide(); }, hasSlides)
        .needs = ActionSpec::Figure;
    add("revert slide", "Show the slide as it was made", {}, {}, revert, hasSlides);
    add(
        "stand-in model", "Use the open model instead", {}, {}, [this] { useOpenModel(); },
        [=, this] { return hasSlides() && m_prefetcher.lacksModel(); });
    add(
        "slide up", "Move the slide up", {}, "arrow-up",
        [this] { moveSlide(m_editor.current(), m_editor.current() - 1); }, [this] { return m_editor.current() > 0; });
    add(
        "slide down", "Move the slide down", {}, "arrow-down",
        [this] { moveSlide(m_editor.current(), m_editor.current() + 1); },
        [this] { return m_editor.current() + 1 < m_editor.count(); });
    add(
        "delete slide", "Delete the slide", {}, "trash3", [this] { removeSlide(); }, hasSlides);
    add(
        "undo slide", "Undo in the lesson", {}, "arrow-counterclockwise", [this] { undoOrRedo(false); },
        [this] { return m_editor.history().canUndo(); });
    add(
        "redo slide", "Redo in the lesson", {}, "arrow-clockwise", [this] { undoOrRedo(true); },
        [this] { return m_editor.history().canRedo(); });
    return table;
}

} // namespace vitrine
