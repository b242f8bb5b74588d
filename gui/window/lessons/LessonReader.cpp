#include "gui/window/lessons/LessonReader.h"

#include "gui/window/widgets/Widgets.h"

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
    auto* text = new QScrollArea;
    text->setWidget(holding(makeColumn({title, notes, stretch}, 12, {0, 4, 4, 0})));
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
    panel->setLayout(makeColumn({holding(makeRow({place, stretch, makeActionButton(actions["stop reading"], "tool")})),
                                 text, holding(makeRow({edit, present, stretch}, 0)), holding(makeRow({back, next}))},
                                10, {16, 12, 15, 12}));

    const auto refresh = [=, &editor] {
        const Slide slide = editor.slide() ? *editor.slide() : Slide();
        place->setLabel(QString("%1 of %2").arg(editor.current() + 1).arg(editor.count()), "Slide");
        title->setText(slide.title);
        notes->setText(slide.notes.split('\n', Qt::SkipEmptyParts).join("\n\n"));
        text->verticalScrollBar()->setValue(0);
        back->setEnabled(editor.current() > 0);
        next->setEnabled(editor.current() + 1 < editor.count());
    };
    QObject::connect(&editor, &LessonEditor::changed, panel, refresh);
    refresh();
    return panel;
}

} // namespace vitrine
