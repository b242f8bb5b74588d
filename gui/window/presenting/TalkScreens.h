#pragma once

#include "gui/window/presenting/AudienceWindow.h"

#include <QScreen>
#include <QTimer>

#include <memory>

namespace vitrine {

/// Which screen shows what during a talk. With two, the main window is the presenter view and an AudienceWindow fills
/// the other; with one, the main window shows the slides. It follows screens that come and go.
class TalkScreens : public QObject {
    Q_OBJECT
public:
    /// Whether the main window may show what the audience must not see; or why not.
    enum class Privacy {
        Private,
        Moving,     ///< The windows have yet to reach their screens.
        Unsure,     ///< The presenter's screen could be the projector.
        Covered,    ///< The presenter has said so.
        SameScreen, ///< Something has moved it or the slides.
    };

    TalkScreens(QWidget* window, Canvas& canvas);

    void start();
    /// The main window stays on the presenter's screen.
    void stop();

    bool hasTwo() const { return m_presenterScreen && m_audienceScreen; }
    bool hasPresenterView() const { return m_isOn && (hasTwo() || m_rehearses); }
    Privacy privacy() const;

    // These three need two screens.
    void swap();
    /// Moves the slides on by one screen, where there are three or more.
    void moveSlidesToNextScreen();
    void setCovered(bool covered);
    /// The presenter view on the only screen.
    void setRehearsing(bool rehearses);

signals:
    void changed();
    void audienceClosed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// `gone` is about to be destroyed.
    void chooseScreens(QScreen* gone = nullptr);
    void follow(QScreen* gone);
    void watch(QScreen* screen);
    void arrange();

    QWidget* m_window;
    Canvas& m_canvas;
    std::unique_ptr<AudienceWindow> m_audience;
    QPointer<QScreen> m_presenterScreen;
    QPointer<QScreen> m_audienceScreen;
    bool m_isOn = false;
    bool m_isSure = false; ///< The presenter's screen is known not to be the projector.
    bool m_isCovered = false;
    bool m_rehearses = false;
    bool m_hasMoved = false; ///< The main window has left the screen that it started on.
    Qt::WindowStates m_stateBefore;
    QSize m_sizeBefore;
    double m_scale = 1; ///< The main window had this scale when it was last painted.
    QTimer m_arrival;   ///< Runs while the window system is given time to place the windows.
};

} // namespace vitrine
