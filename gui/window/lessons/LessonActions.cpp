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
    const auto update = [this] {
        if (attempt([&] { m_editor.replaceView(captureView()); }))
            emit m_session.notice(QString("Slide %1 now shows this view").arg(m_editor.current() + 1));
    };
    const auto startAnew = [this] {
        if (close())
            setShowsPanel(true);
    };
    const auto choose = [=, this] {
        openPath(QFileDialog::getOpenFileName(m_window, "Open a lesson", lastFolder(),
                                              "Lessons (*" + lessonSuffix + ");;All files (*)"));
    };
    const auto exportLesson = [this] {
        const Deck deck{
            .lesson = m_editor.lesson(), .title = m_editor.title(), .surroundings = surroundingsOf(m_session)};
        (new DeckDialog(m_session, deck, m_window))->open();
    };

    add("add slide", "Add to lesson", "Ctrl+L", "plus-lg", [this] { addSlide(); }).needs = ActionSpec::Figure;
    add(
        "slides", "Show the slides", "L", "collection-play", [this] { setShowsPanel(!m_showsPanel); },
        [this] { return !m_presentation.isOn(); })
        .isOn = [this] { return m_showsPanel; };
    add(
        "present", "Present from the start", "F5", {}, [this] { m_presentation.start(0); }, hasSlides);
    add(
        "present here", "Present from this slide", "Shift+F5", "easel",
        [this] { m_presentation.start(m_editor.current()); }, hasSlides);

    add("update slide", "Update the slide to this view", {}, "arrow-repeat", update, hasSlides).needs =
        ActionSpec::Figure;
    add(
        "slide up", "Move the slide up", {}, "arrow-up", [this] { m_editor.moveTo(m_editor.current() - 1); },
        [this] { return m_editor.current() > 0; });
    add(
        "slide down", "Move the slide down", {}, "arrow-down", [this] { m_editor.moveTo(m_editor.current() + 1); },
        [this] { return m_editor.current() + 1 < m_editor.count(); });
    add(
        "delete slide", "Delete the slide", {}, "trash3", [this] { m_editor.remove(); }, hasSlides);
    add(
        "undo slide", "Undo in the lesson", {}, "arrow-counterclockwise", [this] { m_editor.history().undo(); },
        [this] { return m_editor.history().canUndo(); });
    add(
        "redo slide", "Redo in the lesson", {}, "arrow-clockwise", [this] { m_editor.history().redo(); },
        [this] { return m_editor.history().canRedo(); });

    add("new lesson", "New lesson", {}, {}, startAnew);
    add("open lesson", "Open a lesson…", {}, {}, choose);
    add("sample lesson", "Open “" + lessonTitle(sampleLesson) + "”", {}, "easel", [=] { openPath(sampleLesson); });
    add(
        "save lesson", "Save the lesson", "Ctrl+Shift+S", {}, [this] { save(); },
        [=, this] { return m_editor.isModified() || (hasSlides() && m_editor.file().isEmpty()); });
    add(
        "save lesson as", "Save the lesson as…", {}, {}, [this] { saveAs(); }, hasSlides);
    add("export lesson", "Export the lesson…", {}, {}, exportLesson, hasSlides);
    return table;
}

} // namespace vitrine
