// What the presenter can do, and with which keys.

#include "gui/window/presenting/Presentation.h"
#include "gui/window/shell/Canvas.h"

#include <QKeyEvent>

namespace vitrine {

std::vector<Presentation::Control> Presentation::makeControls(const Actions& actions)
{
    using Tool = SlideInk::Tool;
    const auto act = [&actions](const char* id) { return [&actions, id] { actions[id]->trigger(); }; };
    const auto has = [this](Tool tool) { return [=, this] { return m_canvas->ink().tool() == tool; }; };
    const auto take = [=, this](Tool tool) {
        return [=, this] { m_canvas->ink().setTool(has(tool)() ? Tool::None : tool); };
    };
    const auto isSimple = [this] { return m_session.scene().figure.simple; };
    const auto rehearse = [this] {
        m_screens->hasTwo() ? toggleNotes() : m_screens->setRehearsing(!hasPresenterView());
    };
    return {
        {"next", "Next slide", "Right; Down; PgDown; Space; Return; Enter", "chevron-right", [this] { step(1); }},
        {"previous", "Previous slide", "Left; Up; PgUp; Backspace", "chevron-left", [this] { step(-1); }},
        {"first", {}, "Home", {}, [this] { m_prefetcher.show(0); }},
        {"last", {}, "End", {}, [this] { m_prefetcher.show(m_editor.count() - 1); }},
        // A clicker sends F5, which must not go back to slide 1.
        {"back", "Back to the slide", "R; F5; Shift+F5", "arrow-counterclockwise", [this] { step(0); },
         [this] { return m_prefetcher.change() != SlidePrefetcher::Change::None; }},
        {"previous layer", {}, "Ctrl+Left", {}, act("previous layer")},
        {"next layer", {}, "Ctrl+Right", {}, act("next layer")},
        {"previous head", {}, "Ctrl+Up", {}, act("previous head")},
        {"next head", {}, "Ctrl+Down", {}, act("next head")},
        {"play", {}, "P", {}, act("play")},
        {"hide", "Hide or reveal", "H", "eye-slash", [this] { toggleHidden(); },
         [this] { return m_prefetcher.hidden() != HiddenPart::None; }},
        {"words", {}, "W", {}, [this] { typeWords(); }},
        {"laser", "Laser pointer", "L", "record-circle", take(Tool::Laser), has(Tool::Laser)},
        {"pen", "Pen", "D", "pen", take(Tool::Pen), has(Tool::Pen)},
        {"erase", "Erase the drawing", "E", "eraser", [this] { m_canvas->ink().erase(); }},
        {"simple", "Simple, for a lit room", "V", "brightness-high", [=, this] { m_prefetcher.setSimple(!isSimple()); },
         isSimple},
        {"black", "Black screen", "B; .", "moon", [this] { setBlack(!m_canvas->isBlack()); },
         [this] { return m_canvas->isBlack(); }},
        {"notes", "Notes", "S", "card-text", [this] { toggleNotes(); }, [this] { return showsPrivateParts(); }},
        {"rehearse", {}, "Shift+S", {}, rehearse},
        {"swap", "Swap the screens", "X", "arrow-left-right", [this] { withTwoScreens(&TalkScreens::swap); }},
        {"next screen", {}, "Shift+X", {}, [this] { withTwoScreens(&TalkScreens::moveSlidesToNextScreen); }},
        {"timer", "Restart the timer", "T", {}, [this] { m_clock.start(); }},
        {"escape", {}, "Esc", {}, [this] { escape(); }},
        {"end", "End the presentation", "F11", "x-lg", [this] { end(); }},
    };
}

HelpSection Presentation::help()
{
    return {"While presenting",
            {{"Next, previous", "Right, Left"},
             {"Go to a slide", "Number, Enter"},
             {"Layer, head; play", "Ctrl+arrows; P"},
             {"Hide or reveal; type words", "H; W"},
             {"Laser, pen, erase", "L, D, E"},
             {"Simple; black", "V; B"},
             {"Notes; rehearse", "S; Shift+S"},
             {"Swap the screens", "X"},
             {"Back to the slide", "R"},
             {"Back, then end", "Esc"}}};
}

const Presentation::Control& Presentation::control(const QString& id) const
{
    return *std::ranges::find(m_controls, id, &Control::id);
}

std::function<void()> Presentation::actionFor(const QKeyEvent& event)
{
    const int key = event.key();
    const Qt::KeyboardModifiers modifiers = event.modifiers() & ~Qt::KeypadModifier;
    if (key >= Qt::Key_0 && key <= Qt::Key_9 && !(modifiers & ~Qt::ShiftModifier)) // Some keyboards shift their digits.
        return [=, this] { setTyped((m_typed + QChar(key)).right(3)); };
    if (!m_typed.isEmpty() && (key == Qt::Key_Return || key == Qt::Key_Enter))
        return [this] { jumpToTyped(); };
    if (!m_typed.isEmpty() && (key == Qt::Key_Backspace || key == Qt::Key_Escape))
        return [=, this] { setTyped(key == Qt::Key_Escape ? QString() : m_typed.chopped(1)); };
    if (event.matches(QKeySequence::Undo) && m_canvas->ink().hasStrokes())
        return [this] { m_canvas->ink().eraseLast(); };

    const QKeySequence pressed(QKeyCombination(modifiers, Qt::Key(key)));
    for (const Control& each : m_controls)
        if (QKeySequence::listFromString(each.keys).contains(pressed))
            return [this, &each] {
                setTyped({});
                each.run();
            };
    return {};
}

} // namespace vitrine
