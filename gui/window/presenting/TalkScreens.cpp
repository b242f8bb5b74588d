#include "gui/window/presenting/TalkScreens.h"

#include "gui/window/shell/Canvas.h"

#include <QGuiApplication>
#include <QRegularExpression>
#include <QWindow>

namespace vitrine {
namespace {

/// A laptop's own panel, by the name of its connector or the one that macOS gives it.
bool isBuiltIn(const QScreen* screen)
{
    static const QRegularExpression names(R"(\A(eDP|LVDS|DSI|Built-in))");
    return screen->name().contains(names);
}

/// Screens that mirror each other count as one.
bool areApart(const QScreen* a, const QScreen* b)
{
    return a != b && !a->geometry().intersects(b->geometry());
}

/// Qt's record of a window's screen and state can be out of date on X11, and on Wayland it knows no position.
bool fills(const QWidget& window, const QScreen* screen)
{
    return window.geometry() == screen->geometry() || (window.screen() == screen && window.isFullScreen());
}

/// Wayland ignores a window's position, but takes the screen of one that is shown at full screen.
void fillScreen(QWidget& window, QScreen* screen)
{
    window.hide();
    window.setWindowState(Qt::WindowNoState);
    window.setScreen(screen);
    window.setGeometry(screen->geometry());
    window.showFullScreen();
}

} // namespace

TalkScreens::TalkScreens(QWidget* window, Canvas& canvas) : m_window(window), m_canvas(canvas)
{
    m_arrival.setSingleShot(true);
    m_arrival.setInterval(300);
    connect(&m_arrival, &QTimer::timeout, this, [this] {
        if (m_isOn) // Late news of the state that the window had before it moved can have undone this.
            m_window->setWindowState(m_window->windowState() | Qt::WindowFullScreen);
        emit changed();
    });
    window->installEventFilter(this);
    for (QScreen* screen : QGuiApplication::screens())
        watch(screen);
    connect(qGuiApp, &QGuiApplication::screenAdded, this, [this](QScreen* screen) {
        watch(screen);
        follow(nullptr);
    });
    connect(qGuiApp, &QGuiApplication::screenRemoved, this, &TalkScreens::follow);
}

void TalkScreens::watch(QScreen* screen)
{
    connect(screen, &QScreen::geometryChanged, this, [this] { follow(nullptr); });
}

void TalkScreens::start()
{
    m_isOn = true;
    m_isSure = m_isCovered = m_hasMoved = false;
    m_stateBefore = m_window->windowState();
    m_sizeBefore = m_window->normalGeometry().size().expandedTo(m_window->minimumSize());
    m_presenterScreen = m_audienceScreen = nullptr;
    chooseScreens();
    m_isSure |= hasTwo() && m_presenterScreen == QGuiApplication::primaryScreen();
    arrange();
}

void TalkScreens::stop()
{
    m_isOn = false;
    if (m_audience)
        m_audience->hide();
    m_canvas.setAudience(std::nullopt);
    const QScreen* screen = m_presenterScreen ? m_presenterScreen : m_audienceScreen;
    if (m_hasMoved && screen) {
        QRect place({}, m_sizeBefore.boundedTo(screen->availableGeometry().size()));
        place.moveCenter(screen->availableGeometry().center());
        m_window->hide();
        m_window->setWindowState(Qt::WindowNoState);
        m_window->setGeometry(place);
    }
    m_window->setWindowState(m_stateBefore);
    m_window->show();
}

void TalkScreens::chooseScreens(QScreen* gone)
{
    QList<QScreen*> screens = QGuiApplication::screens();
    screens.removeAll(gone);
    const auto apartFrom = [&](const QScreen* taken) -> QScreen* {
        const auto found = std::ranges::find_if(screens, [&](const QScreen* each) { return areApart(each, taken); });
        return found == screens.end() ? nullptr : *found;
    };
    for (QPointer<QScreen>* screen : {&m_presenterScreen, &m_audienceScreen})
        if (!screens.contains(screen->data()))
            *screen = nullptr;
    if (hasTwo() && !areApart(m_presenterScreen, m_audienceScreen))
        m_audienceScreen = nullptr;

    if (!m_presenterScreen) {
        m_isSure = false;
        m_presenterScreen = m_audienceScreen                       ? apartFrom(m_audienceScreen)
                            : screens.contains(m_window->screen()) ? m_window->screen()
                                                                   : screens.value(0);
    }
    if (m_presenterScreen && !m_audienceScreen)
        m_audienceScreen = apartFrom(m_presenterScreen);
    if (hasTwo() && !m_isSure) {
        if (isBuiltIn(m_audienceScreen) && !isBuiltIn(m_presenterScreen))
            m_presenterScreen.swap(m_audienceScreen);
        m_isSure = isBuiltIn(m_presenterScreen);
    }
}

void TalkScreens::follow(QScreen* gone)
{
    if (!m_isOn)
        return;
    chooseScreens(gone);
    arrange();
}

void TalkScreens::arrange()
{
    // The notes leave the window before any window moves.
    m_rehearses = false;
    m_arrival.start();
    emit changed();
    m_window->repaint();
    if (m_audience)
        m_audience->hide();

    QScreen* screen = m_presenterScreen ? m_presenterScreen : m_audienceScreen;
    if (screen && m_window->screen() != screen) {
        m_hasMoved = true;
        fillScreen(*m_window, screen);
    } else {
        m_window->setWindowState(m_window->windowState() | Qt::WindowFullScreen);
    }
    if (hasTwo()) {
        if (!m_audience) {
            m_audience = std::make_unique<AudienceWindow>(m_canvas);
            m_audience->installEventFilter(this);
            connect(m_audience.get(), &AudienceWindow::closed, this, &TalkScreens::audienceClosed);
        }
        fillScreen(*m_audience, m_audienceScreen);
        m_canvas.setAudience({{m_audience->size(), m_audience->devicePixelRatio()}});
    } else {
        m_canvas.setAudience(std::nullopt);
    }
    m_window->activateWindow();
}

TalkScreens::Privacy TalkScreens::privacy() const
{
    if (m_rehearses)
        return Privacy::Private;
    if (!m_isOn || !hasTwo() || m_arrival.isActive())
        return Privacy::Moving;
    if (!fills(*m_window, m_presenterScreen) || !fills(*m_audience, m_audienceScreen))
        return Privacy::SameScreen;
    return !m_isSure ? Privacy::Unsure : m_isCovered ? Privacy::Covered : Privacy::Private;
}

void TalkScreens::swap()
{
    const Privacy before = privacy();
    if (before != Privacy::SameScreen) // In any other case it is enough to put the windows back.
        m_presenterScreen.swap(m_audienceScreen);
    // A stray key must not put the notes before the audience. Where they were in doubt, the swap is the answer.
    m_isSure = before == Privacy::Unsure || before == Privacy::SameScreen;
    arrange();
    if (before == Privacy::SameScreen) { // Qt may still name the screen that the window was moved away from.
        m_hasMoved = true;
        fillScreen(*m_window, m_presenterScreen);
    }
}

void TalkScreens::moveSlidesToNextScreen()
{
    QList<QScreen*> screens = QGuiApplication::screens();
    screens.removeIf([this](const QScreen* each) { return !areApart(each, m_presenterScreen); });
    m_audienceScreen = screens[(screens.indexOf(m_audienceScreen.data()) + 1) % screens.size()];
    arrange();
}

void TalkScreens::setCovered(bool covered)
{
    m_isCovered = covered;
    m_isSure |= !covered;
    emit changed();
}

void TalkScreens::setRehearsing(bool rehearses)
{
    m_rehearses = rehearses;
    emit changed();
    m_canvas.setAudience(rehearses ? std::optional(Canvas::Audience{m_window->size(), m_window->devicePixelRatio()})
                                   : std::nullopt);
}

bool TalkScreens::eventFilter(QObject* watched, QEvent* event)
{
    const QEvent::Type type = event->type();
    // On Wayland, Qt 6.4 clears a window whose scale changes, with no event, and repaints only the parts that ask.
    if (watched == m_window && type == QEvent::UpdateRequest && m_window->windowHandle()) {
        const double scale = m_window->windowHandle()->devicePixelRatio();
        if (std::exchange(m_scale, scale) != scale)
            m_window->update();
    }
    if (m_isOn && (type == QEvent::ScreenChangeInternal || type == QEvent::Move || type == QEvent::Resize ||
                   type == QEvent::WindowStateChange))
        emit changed();
    return false;
}

} // namespace vitrine
