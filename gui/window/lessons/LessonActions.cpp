#include "gui/engine/lessons/LessonFile.h"
#include "gui/window/lessons/DeckDialog.h"
#include "gui/window/lessons/Lessons.h"

#include <QFileDialog>

namespace vitrine {

std::vector<ActionSpec> Lessons::actionTable(const std::function<void(const QString&)>& openPath)
{
    std::vector<ActionSpec> table;
    const auto add = [&](const QString& id, const QString& text, const QString& keys, const QString& icon,
                         const std::function<void()>& run,
                         const std::function<bool()>& isPossible = {}) -> ActionSpec& {
        return table.emplace_back(ActionSpec{id, "Lesson", text, keys, icon, ActionSpec::Nothing, run, {}, isPossible});
    };
    const auto hasSlides = [this] { return m_editor.count() > 0; };
    const auto startAnew = [this] {
        if (!maySetAside())
            return;
        close();
        setShowsPanel(true);
    };
    const auto choose = [=, this] {
        openPath(QFileDialog::getOpenFileName(m_window, "Open a lesson", lastFolder(),
                                              "Lessons (*" + lessonSuffix + ");;All files (*)"));
    };
    const auto exportLesson = [this] {
        if (!mayWriteLesson())
            return;
        const Deck deck{
            .lesson = m_editor.lesson(), .title = m_editor.title(), .surroundings = surroundingsOf(m_session)};
        (new DeckDialog(m_session, deck, m_window))->open();
    };

    add("add slide", "Add to lesson", "Ctrl+L", "plus-lg", [this] { addSlide(); }).needs = ActionSpec::Figure;
    add("new text slide", "New text slide…", {}, "card-text", [this] { writeTextSlide(true); });
    add(
        "edit text slide", "Edit the text…", {}, {}, [this] { writeTextSlide(false); },
        [this] { return showsTextSlide(); });
    add(
        "slides", "Show the slides", "L", "collection-play", [this] { setShowsPanel(!m_showsPanel); },
        [this] { return !m_presentation.isOn(); })
        .isOn = [this] { return m_showsPanel; };
    add(
        "present", "Present from the start", "F5", {}, [this] { present(true); }, hasSlides);
    add(
        "present here", "Present from this slide", "Shift+F5", "easel", [this] { present(false); }, hasSlides);

    const auto uncover = [this] {
        m_isCovered = false;
        setShowsPanel(true);
    };
    table.push_back({.id = "uncover", .text = "Show the slides and notes", .run = uncover, .isPossible = [this] {
                         return isCovered();
                     }});

    add(
        "update slide", "Update the slide to this view", {}, "arrow-repeat", [this] { updateSlide(); }, hasSlides)
        .needs = ActionSpec::Figure;
    add(
        "revert slide", "Show the slide as it was made", {}, {},
        [this] {
            waitForSlides();
            m_prefetcher.show(m_editor.current());
        },
        hasSlides);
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

    add("new lesson", "New lesson", {}, {}, startAnew);
    add("open lesson", "Open a lesson…", {}, {}, choose);
    for (const QString& path : shippedLessons())
        add(path, "Open “" + lessonTitle(path) + "”", {}, "easel", [=] { openPath(path); });
    add(
        "save lesson", "Save the lesson", "Ctrl+Shift+S", {}, [this] { return mayWriteLesson() && save(); },
        [this] { return hasUnsavedWork(); });
    add(
        "save lesson as", "Save the lesson as…", {}, {}, [this] { return mayWriteLesson() && saveAs(); }, hasSlides);
    add(
        "save for students", "Save a copy for students…", {}, {}, [this] { saveForStudents(); }, hasSlides);
    add("export lesson", "Export the lesson…", {}, {}, exportLesson, hasSlides);
    return table;
}

} // namespace vitrine
