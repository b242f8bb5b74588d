#include "gui/window/lessons/LessonReader.h"

#include "gui/window/widgets/Widgets.h"

#include <QPlainTextEdit>
#include <QScrollArea>
#include <QScrollBar>

namespace vitrine {

QWidget* makeLessonReader(Lessons& lessons, const Actions& actions)
{
    LessonEditor& editor = lessons.editor();
    auto* place = new DropButton("drop", [&](QMenu* menu) {
        for (int index = 0; index < editor.count(); ++index)
            addChoice(menu, QString("%1. ").arg(index + 1) + menuText(editor.lesson().slides[index].title.left(60)),
                      index == editor.current(), [&lessons, index] { lessons.goTo(index); });
    });
    place->setObjectName("readerPlace");
    QLabel* title = makeParagraph({}, 18);
    title->setFont(typeface(18, QFont::DemiBold));
    QLabel* notes = makeParagraph({}, 14);
    notes->setObjectName("readerText");
    QLabel* question = makeParagraph({}, 14);
    question->setFont(typeface(14, QFont::DemiBold));
    auto* answer = new QPlainTextEdit;
    answer->setAccessibleName("Your answer");
    answer->setPlaceholderText("Set up the view, on a photo of your own if you like, and answer here.");
    answer->setTabChangesFocus(true);
    answer->setAcceptDrops(false); // A dropped photo is the window's.
    answer->setFixedHeight(132);
    QObject::connect(answer, &QPlainTextEdit::textChanged, &editor, [=, &editor] {
        if (answer->toPlainText().size() > maximumAnswer)
            answer->undo();
        else
            editor.setText(&Slide::answer, answer->toPlainText());
    });
    QWidget* homework =
        holding(makeColumn({answer, holding(makeRow({makeActionButton(actions["update slide"], "", "Keep view"),
                                                     makeActionButton(actions["hand in"], "", "Hand in…")}))}));
    auto* text = new QScrollArea;
    text->setWidget(holding(makeColumn({title, question, notes, stretch}, 12, {0, 4, 4, 0})));
    text->setWidgetResizable(true);
    text->setFrameShape(QFrame::NoFrame);
    text->setAccessibleName("The slide's notes");

    QPushButton* back = makeButton("Back");
    QPushButton* next = makeButton("Next", "main");
    QObject::connect(back, &QPushButton::clicked, &lessons, [&] { lessons.goTo(editor.current() - 1); });
    QObject::connect(next, &QPushButton::clicked, &lessons, [&] { lessons.goTo(editor.current() + 1); });
    back->setToolTip("The slide before  (PgUp)");
    next->setToolTip("The next slide  (PgDown)");
    QPushButton* edit = makeButton("Edit", "quiet");
    QPushButton* present = makeButton("Present", "quiet");
    QObject::connect(edit, &QPushButton::clicked, actions["revert slide"], &QAction::trigger);
    QObject::connect(edit, &QPushButton::clicked, actions["slides"], &QAction::trigger);
    QObject::connect(present, &QPushButton::clicked, actions["present here"], &QAction::trigger);

    auto* panel = new QFrame;
    panel->setObjectName("lessonReader");
    panel->setFixedWidth(264);
    panel->setLayout(
        makeColumn({holding(makeRow({place, stretch, makeActionButton(actions["stop reading"], "tool")})), text,
                    homework, holding(makeRow({edit, present, stretch}, 0)), holding(makeRow({back, next}))},
                   10, {16, 12, 15, 12}));

    const auto refresh = [=, &editor] {
        const Slide slide = editor.slide() ? *editor.slide() : Slide();
        place->setLabel(QString("%1 of %2").arg(editor.current() + 1).arg(editor.count()), "Slide");
        title->setText(slide.title);
        notes->setText(slide.notes.split('\n', Qt::SkipEmptyParts).join("\n\n"));
        question->setText(slide.question);
        question->setVisible(!slide.question.isEmpty());
        homework->setVisible(!slide.question.isEmpty());
        if (const QSignalBlocker quiet(answer); answer->toPlainText() != slide.answer)
            answer->setPlainText(slide.answer);
        if (!answer->hasFocus())
            text->verticalScrollBar()->setValue(0);
        back->setEnabled(editor.current() > 0);
        next->setEnabled(editor.current() + 1 < editor.count());
    };
    QObject::connect(&editor, &LessonEditor::changed, panel, refresh);
    refresh();
    return panel;
}

} // namespace vitrine
