#include "gui/window/presenting/Presentation.h"

#include "gui/window/shell/Canvas.h"
#include "gui/window/widgets/Widgets.h"

#include <QAbstractButton>
#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>

namespace vitrine {

Presentation::Presentation(Session& session, LessonEditor& editor, SlidePrefetcher& prefetcher, const Actions& actions,
                           QWidget* window)
    : m_session(session), m_editor(editor), m_prefetcher(prefetcher), m_window(window),
      m_controls(makeControls(actions))
{
    connect(&editor, &LessonEditor::changed, this, [this] {
        if (m_editor.count() == 0)
            end();
    });
    connect(&prefetcher, &SlidePrefetcher::changed, this, &Presentation::controlsChanged);
    connect(this, &Presentation::changed, this, &Presentation::controlsChanged);
}

void Presentation::setCanvas(Canvas& canvas)
{
    m_canvas = &canvas;
    m_screens = std::make_unique<TalkScreens>(m_window, canvas);
    connect(m_screens.get(), &TalkScreens::changed, this, &Presentation::changed);
    connect(m_screens.get(), &TalkScreens::audienceClosed, this, &Presentation::end);
    connect(&canvas.ink(), &SlideInk::changed, this, &Presentation::controlsChanged);
    // On a screen of another size the figure is laid out anew, and strokes would mark the wrong things.
    connect(&m_session, &Session::renderedChanged, &canvas, [this, last = QSizeF()]() mutable {
        const QSizeF size = m_session.rendered().figure.size;
        if (std::exchange(last, size) != size && m_canvas->ink().hasStrokes())
            m_canvas->ink().erase();
    });
    connect(&m_prefetcher, &SlidePrefetcher::shown, this, [this] {
        setBlack(false);
        m_canvas->ink().erase();
        if (m_isOn) // A field gives the keys back.
            m_canvas->setFocus();
    });
}

void Presentation::start(int slide)
{
    if (!std::exchange(m_isOn, true)) {
        m_clock.start();
        m_awake = std::make_unique<ScreenAwake>();
        connect(m_awake.get(), &ScreenAwake::refused, this, [this] {
            if (!std::exchange(m_toldOfBlanking, true))
                m_session.messages().notify("The desktop did not agree to keep the screen awake, so it may blank.");
        });
        qApp->installEventFilter(this);
        m_canvas->setPresenting(true);
        m_prefetcher.setPresenting(true);
        m_screens->start();
    }
    m_prefetcher.show(slide);
}

void Presentation::end()
{
    if (!m_isOn)
        return;
    emit ending();
    m_isOn = false;
    m_typed.clear();
    m_awake.reset();
    qApp->removeEventFilter(this);
    m_screens->stop();
    m_canvas->setPresenting(false);
    m_prefetcher.setPresenting(false);
    m_prefetcher.show(m_editor.current()); // What was tried in the talk is no change to the slide.
    emit changed();
}

void Presentation::step(int slides)
{
    if (m_canvas->isBlack())
        setBlack(false);
    else if (slides == 1 && m_prefetcher.hidden() != HiddenPart::None)
        m_prefetcher.setHidden(HiddenPart::None);
    else if (m_editor.current() + slides == m_editor.count())
        m_session.messages().notify("That was the last slide. Esc ends the lesson.");
    else
        m_prefetcher.show(m_editor.current() + slides);
}

void Presentation::escape()
{
    if (m_canvas->ink().tool() != SlideInk::Tool::None)
        m_canvas->ink().setTool(SlideInk::Tool::None);
    else if (m_canvas->isBlack() || m_prefetcher.change() != SlidePrefetcher::Change::None)
        step(0);
    else
        end();
}

void Presentation::setTyped(const QString& digits)
{
    if (std::exchange(m_typed, digits) == digits)
        return;
    if (!hasPresenterView() && !digits.isEmpty())
        m_session.messages().notify(status());
    emit controlsChanged();
}

void Presentation::jumpToTyped()
{
    const int number = m_typed.toInt();
    setTyped({});
    if (number >= 1 && number <= m_editor.count())
        m_prefetcher.show(number - 1);
    else
        m_session.messages().notify(QString("There is no slide %1. The last is %2.").arg(number).arg(m_editor.count()));
}

void Presentation::toggleHidden()
{
    const HiddenPart own = m_editor.slide()->hidden;
    m_prefetcher.setHidden(m_prefetcher.hidden() != HiddenPart::None ? HiddenPart::None
                           : own == HiddenPart::None                 ? HiddenPart::Both
                                                                     : own);
}

void Presentation::toggleNotes()
{
    if (m_screens->hasTwo())
        m_screens->setCovered(showsPrivateParts());
    else if (hasPresenterView())
        m_screens->setRehearsing(false);
    else
        m_session.messages().notify(
            "There is one screen, so the notes stay hidden. To rehearse with them, press Shift+S.");
}

void Presentation::typeWords()
{
    for (QLineEdit* field : m_window->findChildren<QLineEdit*>("addWords")) {
        if (field->isVisible()) {
            m_window->activateWindow();
            return field->setFocus();
        }
    }
    m_session.messages().notify("This slide takes no words.");
}

void Presentation::withTwoScreens(void (TalkScreens::*change)())
{
    if (m_screens->hasTwo())
        (*m_screens.*change)();
    else
        m_session.messages().notify("There is one screen, or one mirrors the other.");
}

void Presentation::setBlack(bool black)
{
    m_canvas->setBlack(black);
    emit changed();
}

QString Presentation::status() const
{
    if (!m_typed.isEmpty())
        return QString("Enter goes to slide %1").arg(m_typed);
    if (m_canvas->isBlack())
        return "The audience's screen is black";
    switch (m_prefetcher.hidden()) {
    case HiddenPart::Predictions: return "The predictions are hidden until the next key";
    case HiddenPart::Map: return "The map is hidden until the next key";
    case HiddenPart::Both: return "The map and the predictions are hidden until the next key";
    case HiddenPart::None: break;
    }
    return {};
}

bool Presentation::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return false;
    const auto* widget = qobject_cast<QWidget*>(watched);
    const auto* press = static_cast<QKeyEvent*>(event);
    // Dialogs and menus keep their keys, and so does a button that was reached with Tab.
    if (!widget || (widget->window() != m_window && !qobject_cast<AudienceWindow*>(widget->window())) ||
        (press->key() == Qt::Key_Space && qobject_cast<QAbstractButton*>(watched)))
        return false;
    // A field with the focus keeps every key but those that a clicker sends.
    const bool isClickers =
        press->key() == Qt::Key_PageUp || press->key() == Qt::Key_PageDown || press->key() == Qt::Key_F5;
    if (widget->window() == m_window && isTextField(m_window->focusWidget()) && !isClickers)
        return false;
    const auto action = actionFor(*press);
    if (!action)
        return false;
    event->accept();
    if (event->type() == QEvent::KeyPress)
        action();
    return true;
}

} // namespace vitrine
