#include "gui/window/lessons/NotesPane.h"

#include "gui/figures/drawing/Type.h"
#include "gui/window/widgets/Widgets.h"

#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QScreen>

namespace vitrine {

NotesPane::NotesPane(const LessonEditor& editor)
{
    setObjectName("bar");
    setWindowTitle("Notes");
    setAttribute(Qt::WA_ShowWithoutActivating);
    auto* text = new QPlainTextEdit;
    text->setObjectName("shownNotes");
    text->setAccessibleName("Notes");
    text->setPlaceholderText("This slide has no notes.");
    text->setReadOnly(true);
    text->setFocusPolicy(Qt::NoFocus);
    text->setFont(typeface(18));
    QLabel* next = makeLabel({}, 14, QFont::Normal, "muted");
    next->setMinimumWidth(1);
    next->setIndent(4);
    setLayout(makeColumn({text, next}, 2, {24, 8, 24, 10}));
    connect(&editor, &LessonEditor::changed, this, [=, &editor] {
        const int after = editor.current() + 1;
        text->setPlainText(editor.slide() ? editor.slide()->notes : QString());
        next->setText(after < editor.count() ? "Next: " + printable(editor.lesson().slides[after].title)
                                             : "This is the last slide.");
    });
}

void NotesPane::setShown(bool shown)
{
    if (shown && !isVisible()) {
        QList<QScreen*> others = QGuiApplication::screens();
        others.removeAll(parentWidget()->screen());
        setWindowFlag(Qt::Window, !others.isEmpty());
        setMaximumHeight(others.isEmpty() ? 144 : QWIDGETSIZE_MAX);
        if (!others.isEmpty()) {
            QRect place(0, 0, 720, 400);
            place.moveCenter(others[0]->availableGeometry().center());
            setGeometry(place);
        }
    }
    setVisible(shown);
}

} // namespace vitrine
