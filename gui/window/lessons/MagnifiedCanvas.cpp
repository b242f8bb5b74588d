#include "gui/window/lessons/MagnifiedCanvas.h"

#include <QMouseEvent>
#include <QPainter>

namespace vitrine {

MagnifiedCanvas::MagnifiedCanvas(Session& session, Presenter& presenter, Laboratory& laboratory, QWidget* tools)
    : Canvas(session, presenter, laboratory, tools), m_stage(session.stage())
{
}

void MagnifiedCanvas::initPainter(QPainter* painter) const
{
    Canvas::initPainter(painter);
    painter->scale(m_stage.magnification, m_stage.magnification);
}

bool MagnifiedCanvas::event(QEvent* event)
{
    const double scale = m_stage.magnification;
    if (const auto* mouse = scale == 1 ? nullptr : dynamic_cast<QMouseEvent*>(event)) {
        QMouseEvent scaled(mouse->type(), mouse->position() / scale, mouse->globalPosition(), mouse->button(),
                           mouse->buttons(), mouse->modifiers());
        return Canvas::event(&scaled);
    }
    if (const auto* wheel = scale == 1 ? nullptr : dynamic_cast<QWheelEvent*>(event)) {
        QWheelEvent scaled(wheel->position() / scale, wheel->globalPosition(), wheel->pixelDelta(), wheel->angleDelta(),
                           wheel->buttons(), wheel->modifiers(), wheel->phase(), wheel->inverted());
        return Canvas::event(&scaled);
    }
    return Canvas::event(event);
}

} // namespace vitrine
