// What a Canvas paints: for itself, for the audience's screen, and as the presenter's smaller copy of that.

#include "gui/draw/Marks.h"
#include "gui/draw/Painter.h"
#include "gui/window/shell/Canvas.h"
#include "gui/window/widgets/Style.h"

#include <QPainter>

namespace vitrine {

void Canvas::redraw()
{
    update();
    emit slideChanged();
}

QTransform Canvas::slideTransform() const
{
    if (!m_audience || m_audience->size.isEmpty())
        return {};
    const QSizeF slide = m_audience->size;
    const QRectF copy = fitted(slide.width() / slide.height(), rect().adjusted(24, 16, -24, -16));
    return QTransform::fromTranslate(copy.x(), copy.y())
        .scale(copy.width() / slide.width(), copy.height() / slide.height());
}

void Canvas::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    m_audience ? paintCopy(painter) : paintSlide(painter, size());
}

void Canvas::paintCopy(QPainter& painter)
{
    const QTransform transform = slideTransform();
    const QRectF copy = transform.mapRect(QRectF(QPointF(), m_audience->size));
    const QImage& image = m_session.rendered().image;
    if (m_reduced.isNull() && !image.isNull()) // A painter's own scaling would drop thin lines.
        m_reduced =
            image.scaled((copy.size() * devicePixelRatio()).toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);

    painter.fillRect(rect(), theme().field);
    painter.save();
    painter.setClipRect(copy);
    painter.setTransform(transform, true);
    paintContent(painter, m_audience->size, m_reduced);
    painter.restore();
    Figure border;
    border.box(copy.adjusted(-2, -2, 2, 2), 3, {}, theme().accent, 2);
    paintFigure(painter, border);
}

void Canvas::paintContent(QPainter& painter, QSize size, const QImage& image) const
{
    const RenderedFigure& rendered = m_session.rendered();
    // The figure that was on screen before the talk may be the answer to its first question.
    if (m_isBlack || (m_isPresenting && !rendered.isSlide)) {
        painter.fillRect(QRect({}, size), m_isBlack ? Qt::black : theme().stage);
        return;
    }
    painter.scale(rendered.magnification, rendered.magnification);
    const QRectF whole(QPointF(), QSizeF(size) / rendered.magnification);
    const QRectF drawn(QPointF(), rendered.image.deviceIndependentSize());
    if (drawn != whole)
        painter.fillRect(whole.adjusted(0, 0, 1, 1), theme().stage);
    painter.drawImage(drawn, image);
    if (m_progress < 1 && !m_progressDelay.isActive()) {
        painter.fillRect(QRectF(0, 0, whole.width(), 2), theme().tint);
        painter.fillRect(QRectF(0, 0, whole.width() * std::max(0.04, m_progress), 2), theme().accent);
    }
    if (m_overlay)
        paintFigure(painter, *m_overlay);
    Figure marks;
    if (m_pointsByKey && m_pointer && !m_hover.place && !m_hover.marks)
        drawMarker(marks, {*m_pointer - QPointF(5, 5), QSizeF(10, 10)}, mark::hover);
    if (m_showsFocus && !m_audience)
        marks.box(whole.adjusted(3, 3, -3, -3), 6, {}, theme().accent, 2);
    paintFigure(painter, marks);
    m_ink.paint(painter);
}

} // namespace vitrine
