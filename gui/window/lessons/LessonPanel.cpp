#include "gui/window/lessons/LessonPanel.h"

#include "gui/window/lessons/SlideList.h"
#include "gui/window/widgets/Widgets.h"

#include <QLineEdit>
#include <QPlainTextEdit>

namespace vitrine {
namespace {

QWidget* makeSlideWords(LessonEditor& editor)
{
    auto* title = new QLineEdit;
    title->setAccessibleName("Slide title");
    title->setPlaceholderText("Title");
    title->setMaxLength(maximumSlideTitle);
    title->setAcceptDrops(false); // A dropped photo is the window's.
    auto* notes = new QPlainTextEdit;
    notes->setAccessibleName("Slide notes");
    notes->setPlaceholderText("Notes");
    notes->setTabChangesFocus(true);
    notes->setAcceptDrops(false);
    notes->setFixedHeight(112);

    QObject::connect(title, &QLineEdit::textEdited, &editor,
                     [&editor](const QString& text) { editor.setText(&Slide::title, text); });
    QObject::connect(notes, &QPlainTextEdit::textChanged, &editor, [=, &editor] {
        if (const auto excess = notes->toPlainText().size() - maximumSlideNotes; excess > 0) {
            QTextCursor cursor = notes->textCursor(); // The excess is cut from what was just typed or pasted.
            cursor.setPosition(std::max(0, cursor.position() - int(excess)), QTextCursor::KeepAnchor);
            cursor.removeSelectedText();
        }
        editor.setText(&Slide::notes, notes->toPlainText().left(maximumSlideNotes));
    });
    const auto refresh = [=, &editor] {
        const Slide* slide = editor.slide();
        if (slide && title->text() != slide->title) {
            title->setText(slide->title);
            title->setCursorPosition(0);
        }
        if (const QSignalBlocker quiet(notes); slide && notes->toPlainText() != slide->notes)
            notes->setPlainText(slide->notes);
    };
    QObject::connect(&editor, &LessonEditor::changed, title, refresh);
    refresh();
    return holding(makeColumn({title, notes}, 6));
}

} // namespace

QWidget* makeLessonPanel(LessonEditor& editor, SlidePrefetcher& prefetcher, const Actions& actions)
{
    auto* name = new DropButton("drop", [&actions](QMenu* menu) {
        menu->addActions({actions["new lesson"], actions["open lesson"], actions["save lesson"],
                          actions["save lesson as"], actions["export lesson"]});
    });
    name->setObjectName("lessonName");
    name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QPushButton* away = makeButton({}, "tool", "x-lg");
    away->setAccessibleName("Put the slides away");
    away->setToolTip("Put the slides away  (L)");
    QObject::connect(away, &QPushButton::clicked, actions["slides"], &QAction::trigger);

    auto* list = new SlideList(editor, prefetcher);
    QLabel* hint = makeParagraph(
        "No slides yet. Set up a view, then press “Add to lesson” to keep it, with its photos.", 14, "muted");
    hint->setAlignment(Qt::AlignCenter);
    hint->setMargin(12);
    QList<QWidget*> tools;
    for (const char* id : {"slide up", "slide down", "update slide", "delete slide"})
        tools << makeActionButton(actions[id], "tool");
    tools << stretch << makeActionButton(actions["undo slide"], "tool")
          << makeActionButton(actions["redo slide"], "tool");
    QWidget* words = makeSlideWords(editor);
    QPushButton* save = makeActionButton(actions["save lesson"], "", "Save");
    QHBoxLayout* ends = makeRow({makeActionButton(actions["present here"], "main", "Present"), save});

    auto* panel = new QFrame;
    panel->setObjectName("lessonPanel");
    panel->setFixedWidth(264);
    QVBoxLayout* column = makeColumn(
        {holding(makeRow({name, away}, 4)), list, hint, makeRule(), holding(makeRow(tools, 2)), words, holding(ends)},
        6, {10, 12, 11, 10});
    column->setStretchFactor(list, 1);
    column->setStretchFactor(hint, 1);
    panel->setLayout(column);

    const auto refresh = [=, &editor] {
        name->setLabel(editor.title());
        save->setText(editor.isModified() || editor.file().isEmpty() ? "Save" : "Saved");
        list->setVisible(editor.count() > 0);
        words->setVisible(editor.count() > 0);
        hint->setVisible(editor.count() == 0);
    };
    QObject::connect(&editor, &LessonEditor::changed, panel, refresh);
    refresh();
    return panel;
}

} // namespace vitrine
