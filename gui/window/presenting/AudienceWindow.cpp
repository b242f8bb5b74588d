#include "gui/window/presenting/AudienceWindow.h"

#include "gui/window/shell/Canvas.h"

#include <QCoreApplication>
#include <QMouseEvent>
#include <QPainter>

namespace vitrine {

AudienceWindow::AudienceWindow(Canvas& canvas)
    : QWidget(nullptr, Qt::Window | Qt::FramelessWindowHint | Qt::WindowStaysOnTopHint), m_canvas(&canvas)
{
    setObjectName("audience");
    setWindowTitle("Slides – Vitrine");
    setWindowIcon(canvas.window()->windowIcon());
    setAttribute(Qt::WA_QuitOnClose, false);
    setAttribute(Qt::WA_ShowWithoutActivating);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setAcceptDrops(true);
    addActions(canvas.window()->actions());
    connect(&canvas, &Canvas::slideChanged, this, [this] {
        if (!isVisible())
            return;
        setCursor(m_canvas->isBlack() ? QCursor(Qt::BlankCursor) : m_canvas->cursor());
        update();
    });
}

bool AudienceWindow::event(QEvent* event)
{
    if (!m_canvas)
        return QWidget::event(event);
    switch (event->type()) {
    case QEvent::Show:
    case QEvent::Resize:
    case QEvent::ScreenChangeInternal:
        if (isVisible())
            m_canvas->setAudience({{size(), devicePixelRatio()}});
        break;
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
    case QEvent::MouseButtonRelease:
    case QEvent::MouseMove: {
        const auto* mouse = static_cast<QMouseEvent*>(event);
        const QPointF at = m_canvas->fromAudience(mouse->position());
        QMouseEvent onCanvas(event->type(), at, m_canvas->mapToGlobal(at), mouse->button(), mouse->buttons(),
                             mouse->modifiers());
        QCoreApplication::sendEvent(m_canvas, &onCanvas);
        return true;
    }
    case QEvent::Wheel: {
        const auto* wheel = static_cast<QWheelEvent*>(event);
        const QPointF at = m_canvas->fromAudience(wheel->position());
        QWheelEvent onCanvas(at, m_canvas->mapToGlobal(at), wheel->pixelDelta(), wheel->angleDelta(), wheel->buttons(),
                             wheel->modifiers(), wheel->phase(), wheel->inverted());
        QCoreApplication::sendEvent(m_canvas, &onCanvas);
        return true;
    }
    case QEvent::Leave: QCoreApplication::sendEvent(m_canvas, event); break;
    case QEvent::DragEnter:
    case QEvent::Drop: // Sent in the usual way, a drop would come back here, to the drag's target.
        return static_cast<QObject*>(m_canvas->window())->event(event);
    case QEvent::Close: emit closed(); break;
    default: break;
    }
    return QWidget::event(event);
}

void AudienceWindow::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    if (m_canvas)
        m_canvas->paintSlide(painter, size());
}

} // namespace vitrine
