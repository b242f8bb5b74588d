#include "gui/window/shell/PhotoStrip.h"

#include "gui/draw/Painter.h"
#include "gui/window/widgets/Style.h"
#include "gui/window/widgets/Widgets.h"

#include <QMouseEvent>
#include <QPainter>

namespace vitrine {
namespace {
constexpr int thumbnailPitch = 56;
}

PhotoStrip::PhotoStrip(Session& session) : m_session(session)
{
    setAccessibleName("Open photos");
    setMouseTracking(true);
    setCursor(Qt::PointingHandCursor);
    const auto follow = [this] {
        const int whole = m_session.photos().count() * thumbnailPitch;
        setMinimumSize(std::min(whole, thumbnailPitch * 8 / 3), 56);
        setMaximumSize(whole, 56);
        if (std::exchange(m_followed, m_session.currentPhoto()) != m_session.currentPhoto())
            scrollToCurrent();
        else
            scrollTo(m_offset);
    };
    connect(&session.photos(), &PhotoList::changed, this, follow);
    connect(&session, &Session::sceneChanged, this, [this, follow, last = QStringList()]() mutable {
        const QStringList marked{m_session.scene().run.photo.name, m_session.scene().comparePhoto.name};
        if (std::exchange(last, marked) != marked)
            follow();
    });
}

void PhotoStrip::scrollToCurrent()
{
    const int left = m_session.currentPhoto() * thumbnailPitch;
    scrollTo(std::max(std::min(m_offset, left - 20), left + thumbnailPitch + 20 - width()));
}

void PhotoStrip::scrollTo(int offset)
{
    m_offset = std::clamp(offset, 0, std::max(0, m_session.photos().count() * thumbnailPitch - width()));
    update();
}

QRectF PhotoStrip::thumbnailRect(int index) const
{
    return QRect(index * thumbnailPitch + 4 - m_offset, 8, 48, 40);
}

QRectF PhotoStrip::closeRect(int index) const
{
    return {thumbnailRect(index).topRight() - QPointF(12, 7), QSizeF(16, 16)};
}

int PhotoStrip::indexAt(QPointF point) const
{
    const int index = int(point.x() + m_offset) / thumbnailPitch;
    return point.x() >= 0 && index < m_session.photos().count() ? index : -1;
}

bool PhotoStrip::event(QEvent* event)
{
    if (event->type() == QEvent::MouseMove || event->type() == QEvent::Leave) {
        m_hovered = event->type() == QEvent::Leave ? -1 : indexAt(static_cast<QMouseEvent*>(event)->position());
        if (m_hovered >= 0)
            setToolTip(tipText(QString("%1  (%2 of %3)")
                                   .arg(photoTitle(m_session.photos().all()[m_hovered].path),
                                        QString::number(m_hovered + 1), QString::number(m_session.photos().count()))));
        update();
    }
    return QWidget::event(event);
}

void PhotoStrip::paintEvent(QPaintEvent*)
{
    const std::vector<OpenPhoto>& photos = m_session.photos().all();
    Figure figure;
    for (int i = m_offset / thumbnailPitch; i < int(photos.size()) && thumbnailRect(i).left() < width(); ++i) {
        const QRectF rect = thumbnailRect(i);
        figure.add(Picture{rect, 5, {{photos[i].thumbnail, rect, Picture::Kind::Photo}}});
        if (Source{photos[i].path}.moves()) {
            const QPointF centre = rect.bottomLeft() + QPointF(10, -10);
            QPainterPath triangle(centre + QPointF(-2.5, -4));
            triangle.lineTo(centre + QPointF(4.5, 0));
            triangle.lineTo(centre + QPointF(-2.5, 4));
            figure.box({centre - QPointF(8, 8), QSizeF(16, 16)}, 8, QColor(0, 0, 0, 170));
            figure.add(Shape{triangle, QColor(Qt::white)});
        }
        if (i == m_session.currentPhoto() || photos[i].path == m_session.scene().comparePhoto.name)
            figure.box(rect.adjusted(-4, -4, 4, 4), 8, {},
                       i == m_session.currentPhoto() ? theme().accent : theme().edge, 2);
        if (i == m_hovered) {
            figure.box(closeRect(i), 8, theme().text);
            for (const QPointF arm : {QPointF(3, 3), QPointF(3, -3)})
                figure.line(closeRect(i).center() - arm, closeRect(i).center() + arm, theme().panel, 1.5);
        }
    }
    QPainter painter(this);
    paintFigure(painter, figure);
}

void PhotoStrip::mousePressEvent(QMouseEvent* event)
{
    const int index = indexAt(event->position());
    if (event->button() == Qt::MiddleButton || closeRect(index).contains(event->position()))
        m_session.closePhoto(index);
    else
        m_session.showPhoto(index);
}

void PhotoStrip::wheelEvent(QWheelEvent* event)
{
    scrollTo(m_offset - (event->angleDelta().x() + event->angleDelta().y()) / 2);
}

} // namespace vitrine
