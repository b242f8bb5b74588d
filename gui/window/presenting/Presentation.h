#pragma once

#include "gui/window/lessons/SlidePrefetcher.h"
#include "gui/window/presenting/ScreenAwake.h"
#include "gui/window/presenting/SlideInk.h"
#include "gui/window/presenting/TalkScreens.h"
#include "gui/window/shell/Actions.h"

class QKeyEvent;

namespace vitrine {

/// A talk: which slide is up and what it hides, and the keys that come before the window's own.
class Presentation : public QObject {
    Q_OBJECT
public:
    /// One thing that the presenter can do. Keys, buttons and the help sheet come from a table of these.
    struct Control {
        QString id;
        QString text;
        QString keys; ///< Alternatives are separated by "; ".
        QString icon;
        std::function<void()> run;
        std::function<bool()> isOn; ///< Only a toggle has this.
    };

    Presentation(Session& session, LessonEditor& editor, SlidePrefetcher& prefetcher, const Actions& actions,
                 QWidget* window);
    /// The canvas must be set before any other call.
    void setCanvas(Canvas& canvas);

    bool isOn() const { return m_isOn; }
    void start(int slide);
    void end();

    const Control& control(const QString& id) const;
    const TalkScreens& screens() const { return *m_screens; }
    bool hasPresenterView() const { return m_screens->hasPresenterView(); }
    /// Whether the main window may show the notes, the next slide and what this one hides.
    bool showsPrivateParts() const
    {
        return hasPresenterView() && m_screens->privacy() == TalkScreens::Privacy::Private;
    }
    /// What the presenter should know of the audience's screen, or the number that is being typed. Usually empty.
    QString status() const;
    qint64 elapsedSeconds() const { return m_clock.elapsed() / 1000; }
    static HelpSection help();

signals:
    /// Whether it is on, or what the main window is to show.
    void changed();
    /// The state of a control, or the status.
    void controlsChanged();
    /// The main window, which may be on the audience's screen, is about to show the editor again.
    void ending();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    std::vector<Control> makeControls(const Actions& actions);
    /// What the key does; or nothing.
    std::function<void()> actionFor(const QKeyEvent& event);
    void step(int slides);
    void escape();
    void setTyped(const QString& digits);
    void jumpToTyped();
    void toggleHidden();
    void toggleNotes();
    void typeWords();
    void withTwoScreens(void (TalkScreens::*change)());
    void setBlack(bool black);

    Session& m_session;
    LessonEditor& m_editor;
    SlidePrefetcher& m_prefetcher;
    QWidget* m_window;
    Canvas* m_canvas = nullptr;
    std::unique_ptr<TalkScreens> m_screens;
    std::unique_ptr<ScreenAwake> m_awake;
    std::vector<Control> m_controls;
    bool m_isOn = false;
    bool m_toldOfBlanking = false;
    QString m_typed; ///< The number of a slide, until Enter.
    QElapsedTimer m_clock;
};

} // namespace vitrine
