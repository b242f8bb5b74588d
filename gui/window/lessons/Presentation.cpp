#include "gui/window/lessons/Presentation.h"

#include "gui/window/lessons/NotesPane.h"
#include "gui/window/widgets/Widgets.h"

#include <QApplication>
#include <QKeyEvent>

namespace vitrine {

Presentation::Presentation(Session& session, LessonEditor& editor, SlidePrefetcher& prefetcher, const Actions& actions,
                           QWidget* window)
    : m_session(session), m_editor(editor), m_prefetcher(prefetcher), m_window(window)
{
    const auto act = [&actions](const char* id) { return [&actions, id] { actions[id]->trigger(); }; };
    const auto back = [this] {
        if (m_blank)
            setBlank(false);
        else
            m_prefetcher.hasStrayed() ? step(0) : end();
    };
    m_keys = {
        {"Right; Down; PgDown; Space; Return; Enter", "Next slide", "Right, Space", [this] { step(1); }},
        {"Left; Up; PgUp; Backspace", "Previous slide", "Left", [this] { step(-1); }},
        {"Home", "First, last", "Home, End", [this] { m_prefetcher.show(0); }},
        {"End", {}, {}, [this] { m_prefetcher.show(m_editor.count() - 1); }},
        {"Ctrl+Left", "Layer, head", "Ctrl+arrows", act("previous layer")},
        {"Ctrl+Right", {}, {}, act("next layer")},
        {"Ctrl+Up", {}, {}, act("previous head")},
        {"Ctrl+Down", {}, {}, act("next head")},
        {"P", "Play or pause", "P", act("play")},
        {"S", "Notes", "S", [this] { setNotes(!m_showsNotes); }},
        {"B; .", "Black screen", "B", [this] { setBlank(!m_blank); }},
        {"R; F5; Shift+F5", "Back to the slide", "R",
         [this] { step(0); }}, // A clicker sends F5, which must not go back to slide 1.
        {"Esc", "Back, then end", "Esc", back},
    };
    connect(&editor, &LessonEditor::changed, this, [this] {
        if (m_editor.count() == 0)
            end();
    });
    connect(&prefetcher, &SlidePrefetcher::shown, this, [this] { setBlank(false); });
}

void Presentation::start(int slide)
{
    if (!std::exchange(m_isOn, true)) {
        m_stateBefore = m_window->windowState();
        m_window->setWindowState(m_stateBefore | Qt::WindowFullScreen);
        qApp->installEventFilter(this);
        m_prefetcher.setPresenting(true);
        emit changed();
    }
    m_prefetcher.show(slide);
}

void Presentation::end()
{
    if (!std::exchange(m_isOn, false))
        return;
    qApp->removeEventFilter(this);
    setBlank(false);
    m_window->setWindowState(m_stateBefore);
    m_prefetcher.setPresenting(false);
    emit changed();
}

void Presentation::step(int slides)
{
    if (m_blank)
        setBlank(false);
    else if (m_editor.current() + slides == m_editor.count())
        emit m_session.notice("That was the last slide. Esc ends the lesson.");
    else
        m_prefetcher.show(m_editor.current() + slides);
}

void Presentation::setBlank(bool blank)
{
    delete std::exchange(m_blank, nullptr);
    if (!blank)
        return;
    m_blank = new QFrame(m_window);
    m_blank->setObjectName("blank");
    m_blank->setGeometry(m_window->rect());
    m_blank->setCursor(Qt::BlankCursor);
    m_blank->show();
}

void Presentation::setNotes(bool shown)
{
    m_showsNotes = shown;
    emit changed();
}

QWidget* Presentation::makeControls()
{
    const auto tool = [this](const QString& name, const QString& key, const QString& iconName,
                             const std::function<void()>& run) {
        QPushButton* button = makeButton({}, "tool", iconName);
        button->setAccessibleName(name);
        button->setToolTip(name + "  (" + key + ')');
        connect(button, &QPushButton::clicked, this, run);
        return button;
    };
    QPushButton* back = tool("Back to the slide", "R", "arrow-counterclockwise", [this] { step(0); });
    back->setCheckable(true);
    QSizePolicy keepsRoom = back->sizePolicy(); // The title must not move when it appears.
    keepsRoom.setRetainSizeWhenHidden(true);
    back->setSizePolicy(keepsRoom);
    QPushButton* notes = tool("Notes", "S", "card-text", [this] { setNotes(!m_showsNotes); });
    notes->setCheckable(true);
    QLabel* place = makeLabel({}, 15, QFont::Medium, "muted");
    place->setAlignment(Qt::AlignCenter);
    place->setMinimumWidth(52);
    QWidget* controls = holding(makeRow({back, tool("Previous slide", "Left", "chevron-left", [this] { step(-1); }),
                                         place, tool("Next slide", "Right", "chevron-right", [this] { step(1); }),
                                         notes, tool("End the presentation", "Esc", "x-lg", [this] { end(); })},
                                        0));
    const auto refresh = [=, this] {
        back->setVisible(m_prefetcher.hasStrayed());
        back->setChecked(true);
        notes->setChecked(m_showsNotes);
        place->setText(QString("%1 / %2").arg(m_editor.current() + 1).arg(m_editor.count()));
    };
    connect(this, &Presentation::changed, controls, refresh);
    connect(&m_editor, &LessonEditor::changed, controls, refresh);
    connect(&m_prefetcher, &SlidePrefetcher::shown, controls, refresh);
    connect(&m_session, &Session::sceneChanged, controls, refresh);
    return controls;
}

QWidget* Presentation::makeNotes()
{
    auto* notes = new NotesPane(m_editor);
    notes->hide();
    connect(this, &Presentation::changed, notes, [=, this] { notes->setShown(m_isOn && m_showsNotes); });
    return notes;
}

HelpSection Presentation::help() const
{
    HelpSection section{"While presenting"};
    for (const Key& key : m_keys)
        if (!key.text.isEmpty())
            section.entries.push_back({key.text, key.shown});
    return section;
}

const Presentation::Key* Presentation::keyFor(const QKeyEvent& event) const
{
    const QKeySequence pressed(QKeyCombination(event.modifiers() & ~Qt::KeypadModifier, Qt::Key(event.key())));
    const auto found = std::ranges::find_if(
        m_keys, [&](const Key& key) { return QKeySequence::listFromString(key.keys).contains(pressed); });
    return found == m_keys.end() ? nullptr : &*found;
}

bool Presentation::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return false;
    const auto* widget = qobject_cast<QWidget*>(watched);
    const auto* press = static_cast<QKeyEvent*>(event);
    // Dialogs and menus keep their keys, and so does a button that was reached with Tab.
    if (!widget || (widget->window() != m_window && !dynamic_cast<NotesPane*>(widget->window())) ||
        (press->key() == Qt::Key_Space && qobject_cast<QAbstractButton*>(watched)))
        return false;
    const Key* key = keyFor(*press);
    if (!key)
        return false;
    event->accept();
    if (event->type() == QEvent::KeyPress)
        key->run();
    return true;
}

} // namespace vitrine
