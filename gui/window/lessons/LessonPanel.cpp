#include "gui/window/lessons/LessonPanel.h"

#include "gui/draw/Type.h"
#include "gui/window/lessons/SlideList.h"
#include "gui/window/widgets/Widgets.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace vitrine {
namespace {

QWidget* makeSlideWords(LessonEditor& editor, Messages& messages)
{
    const auto tell = [&messages](const QString& text) {
        messages.report({Error::Code::Limit, {}, text.toStdString()});
    };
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
    notes->setFixedHeight(76);

    QObject::connect(title, &QLineEdit::textEdited, &editor,
                     [&editor](const QString& text) { editor.setText(&Slide::title, text); });
    QObject::connect(title, &QLineEdit::inputRejected, title, [=] {
        tell(QString("A title holds %1 characters. The rest was left out.").arg(maximumSlideTitle));
    });
    QObject::connect(notes, &QPlainTextEdit::textChanged, &editor, [=, &editor] {
        const QString text = notes->toPlainText();
        if (text.size() <= maximumSlideNotes) {
            editor.setText(&Slide::notes, text);
        } else if (const Slide* slide = editor.slide()) {
            const auto position = notes->textCursor().position() - (text.size() - slide->notes.size());
            const QSignalBlocker quiet(notes);
            notes->setPlainText(slide->notes);
            QTextCursor cursor = notes->textCursor();
            cursor.setPosition(int(std::clamp<qsizetype>(position, 0, slide->notes.size())));
            notes->setTextCursor(cursor);
            tell(QString("A slide's notes hold %1 characters, and that would make %2. Nothing was added.")
                     .arg(countText(maximumSlideNotes), countText(text.size())));
        }
    });
    auto* question = new QLineEdit;
    question->setAccessibleName("Homework question");
    question->setPlaceholderText("A question, as homework");
    question->setMaxLength(maximumQuestion);
    question->setAcceptDrops(false);
    QObject::connect(question, &QLineEdit::textEdited, &editor,
                     [&editor](const QString& text) { editor.setText(&Slide::question, text); });
    QObject::connect(question, &QLineEdit::inputRejected, question, [=] {
        tell(QString("A question holds %1 characters. The rest was left out.").arg(countText(maximumQuestion)));
    });

    const auto refresh = [=, &editor] {
        const Slide* slide = editor.slide();
        if (slide && question->text() != slide->question) {
            question->setText(slide->question);
            question->setCursorPosition(0);
        }
        if (slide && title->text() != slide->title) {
            title->setText(slide->title);
            title->setCursorPosition(0);
        }
        if (const QSignalBlocker quiet(notes); slide && notes->toPlainText() != slide->notes)
            notes->setPlainText(slide->notes);
    };
    QObject::connect(&editor, &LessonEditor::changed, title, refresh);
    refresh();
    return holding(makeColumn({title, notes, question}, 6));
}

QWidget* makeHiddenChooser(LessonEditor& editor)
{
    const QStringList names{"nothing", "the predictions", "the map", "both"};
    auto* button = new DropButton("drop", [=, &editor](QMenu* menu) {
        for (int i = 0; i < names.size(); ++i)
            addChoice(menu, "Hide " + names[i], editor.slide() && editor.slide()->hidden == HiddenPart(i),
                      [=, &editor] { editor.setHidden(HiddenPart(i)); });
    });
    button->setObjectName("hiddenPart");
    button->setToolTip("Ask first: when presented, the slide hides this until the next key");
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    const auto refresh = [=, &editor] {
        button->setLabel(names[editor.slide() ? int(editor.slide()->hidden) : 0], "Hide at first");
    };
    QObject::connect(&editor, &LessonEditor::changed, button, refresh);
    refresh();
    return button;
}

QWidget* makePredictionsChoice(LessonEditor& editor)
{
    auto* box = new QCheckBox("Present with predictions");
    QWidget* row = holding(makeRow({box}));
    box->setToolTip("When presented, a slide of one picture has the predictions beside it");
    QObject::connect(box, &QCheckBox::clicked, &editor, &LessonEditor::setHasPredictions);
    const auto refresh = [=, &editor] {
        const Slide* slide = editor.slide();
        const QString view = slide ? slide->scene.figure.view : QString();
        box->setVisible(view.isEmpty() ? slide && !slide->scene.figure.isGrid() : viewNamed(view).isOnePicture());
        box->setChecked(slide && slide->showsPredictions());
        box->setEnabled(slide && (slide->hidden == HiddenPart::None || slide->hidden == HiddenPart::Map));
    };
    QObject::connect(&editor, &LessonEditor::changed, box, refresh);
    refresh();
    return row;
}

/// Shows while the view on screen differs from the current slide.
QWidget* makeChangeNotice(Lessons& lessons, const Actions& actions)
{
    QLabel* text = makeLabel({}, 13, QFont::Medium, "muted");
    QPushButton* keep = makeActionButton(actions["update slide"], "link", "Keep");
    QPushButton* revert = makeActionButton(actions["revert slide"], "quiet", "Revert");
    QWidget* notice = holding(makeRow({text, stretch, keep, revert}, 0, {6, 0, 0, 0}));
    notice->setObjectName("slideChanged");
    const auto refresh = [=, &lessons] {
        const auto change = lessons.prefetcher().change();
        const bool isOther = change == SlidePrefetcher::Change::View;
        text->setText(isOther ? "Differs" : "Changed");
        keep->setText(isOther ? "Update" : "Keep");
        notice->setVisible(change != SlidePrefetcher::Change::None);
    };
    QObject::connect(&lessons, &Lessons::changed, notice, refresh);
    notice->hide();
    return notice;
}

} // namespace

QWidget* makeLessonPanel(Lessons& lessons, Messages& messages, const Actions& actions)
{
    LessonEditor& editor = lessons.editor();
    auto* name = new DropButton("drop", [&actions](QMenu* menu) {
        menu->addActions({actions["new lesson"], actions["open lesson"], actions["read lesson"], actions["save lesson"],
                          actions["save lesson as"], actions["save for students"], actions["export lesson"]});
    });
    name->setObjectName("lessonName");
    name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QPushButton* away = makeButton({}, "tool", "x-lg");
    away->setAccessibleName("Put the slides away");
    away->setToolTip("Put the slides away  (L)");
    QObject::connect(away, &QPushButton::clicked, actions["slides"], &QAction::trigger);

    auto* list = new SlideList(lessons);
    QLabel* hint = makeParagraph(
        "No slides yet. Set up a view, then press “Add to lesson” to keep it, with its photos.", 14, "muted");
    hint->setAlignment(Qt::AlignCenter);
    hint->setMargin(12);
    QList<QWidget*> tools;
    for (const char* id : {"slide up", "slide down", "update slide", "delete slide"})
        tools << makeActionButton(actions[id], "tool");
    tools << stretch << makeActionButton(actions["undo slide"], "tool")
          << makeActionButton(actions["redo slide"], "tool");
    QWidget* words = holding(
        makeColumn({makeSlideWords(editor, messages), makeHiddenChooser(editor), makePredictionsChoice(editor)}, 6));
    QPushButton* editText = makeActionButton(actions["edit text slide"], "", "Edit the text…");
    QObject::connect(list, &QListWidget::doubleClicked, actions["edit text slide"], &QAction::trigger);
    QPushButton* save = makeActionButton(actions["save lesson"], "", "Save");
    QHBoxLayout* ends = makeRow({makeActionButton(actions["present here"], "main", "Present"), save});
    QWidget* more = holding(makeRow({makeActionButton(actions["new text slide"], "", "Text slide"),
                                     makeActionButton(actions["export lesson"], "", "Export…")}));

    auto* panel = new QFrame;
    panel->setObjectName("lessonPanel");
    panel->setFixedWidth(264);
    QVBoxLayout* column =
        makeColumn({holding(makeRow({name, away}, 4)), list, hint, editText, makeChangeNotice(lessons, actions),
                    makeRule(), holding(makeRow(tools, 2)), words, more, holding(ends)},
                   6, {10, 12, 11, 10});
    column->setStretchFactor(list, 1);
    column->setStretchFactor(hint, 1);
    panel->setLayout(column);

    const auto refresh = [=, &editor, &lessons] {
        name->setLabel(editor.title());
        save->setText(lessons.isSaving()                                    ? "Saving…"
                      : lessons.hasUnsavedWork() || editor.file().isEmpty() ? "Save"
                                                                            : "Saved");
        list->setVisible(editor.count() > 0);
        words->setVisible(editor.count() > 0);
        editText->setVisible(editor.slide() && editor.slide()->scene.kind() == SceneKind::Text);
        hint->setVisible(editor.count() == 0);
    };
    QObject::connect(&lessons, &Lessons::changed, panel, refresh);
    refresh();
    return panel;
}

QWidget* makeCurtain(const Actions& actions)
{
    QLabel* heading = makeLabel("The talk has ended", 26, QFont::DemiBold);
    QLabel* text =
        makeParagraph("Your notes and hidden answers stay covered, in case the room can see this screen.", 15, "muted");
    heading->setAlignment(Qt::AlignCenter);
    text->setAlignment(Qt::AlignCenter);
    QWidget* buttons = holding(makeRow({stretch, makeActionButton(actions["uncover"], "", "Show the slides and notes"),
                                        makeActionButton(actions["present here"], "main", "Present again"), stretch},
                                       8, {0, 12, 0, 0}));
    QWidget* curtain = holding(makeColumn({stretch, heading, text, buttons, stretch}, 8));
    curtain->setObjectName("curtain");
    return curtain;
}

} // namespace vitrine
