#include "gui/window/shell/Canvas.h"

#include "gui/draw/KeyPointer.h"
#include "gui/window/dialogs/ClassSearch.h"
#include "gui/window/widgets/Style.h"

#include <QApplication>
#include <QMouseEvent>

#include <QDesktopServices>
#include <cmath>

namespace vitrine {

Canvas::Canvas(Session& session, RenderLoop& renderLoop, ExperimentEditor& editor, QWidget* tools)
    : m_session(session), m_renderLoop(renderLoop), m_experiments(editor), m_tools(tools)
{
    setAccessibleName("Figure");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(560, 260);
    tools->setParent(this);
    tools->setObjectName("canvasTools");
    tools->installEventFilter(this);

    connect(&session, &Session::renderedChanged, this, [this] {
        m_words = m_session.rendered().figure.words().left(2000);
        m_reduced = {};
        updateHover();
    });
    connect(&session, &Session::sceneChanged, this, [this, last = Scene()]() mutable {
        const Scene& scene = m_session.scene();
        if (scene.figure.query != last.figure.query || scene.figure.view != last.figure.view)
            m_mayPreview = false;
        if (scene.figure.view != last.figure.view && std::exchange(m_pointsByKey, false))
            m_pointer.reset();
        if (scene.figure.view != last.figure.view || scene.run.photo.name != last.run.photo.name)
            fit();
        last = scene;
    });

    // Work that ends within this time shows no progress line.
    m_progressDelay.setSingleShot(true);
    m_progressDelay.setInterval(120);
    connect(&m_progressDelay, &QTimer::timeout, this, &Canvas::redraw);
    connect(&renderLoop, &RenderLoop::progressed, this, [this](double share) {
        if (std::exchange(m_progress, share) == 1 && share < 1)
            m_progressDelay.start();
        if (m_audience)
            redraw();
        else
            update(0, 0, width(), int(std::ceil(2 * m_session.rendered().magnification)));
    });
    connect(&m_ink, &SlideInk::moved, this, &Canvas::redraw);
    connect(&m_ink, &SlideInk::changed, this, [this] {
        if (m_ink.tool() == SlideInk::Tool::Laser)
            m_ink.point(m_pointer);
        updateHover();
    });
}

void Canvas::sendViewport()
{
    m_tools->setGeometry(width() - 22 - m_tools->sizeHint().width(), 14, m_tools->sizeHint().width(), 32);
    m_reduced = {};
    if (m_audience)
        m_renderLoop.setViewport({m_audience->size, m_audience->pixelRatio, false, m_zoom});
    else
        m_renderLoop.setViewport({size(), devicePixelRatio(), false, m_zoom, m_tools->width() + 12.0});
}

void Canvas::setPresenting(bool presenting)
{
    m_isPresenting = presenting;
    m_isBlack = false;
    m_ink.erase();
    m_ink.setTool(SlideInk::Tool::None);
}

void Canvas::setAudience(const std::optional<Audience>& audience)
{
    m_audience = audience;
    sendViewport();
    redraw();
}

void Canvas::setBlack(bool black)
{
    m_isBlack = black;
    updateHover();
}

QPointF Canvas::onFigure(QPointF point) const
{
    return slideTransform().inverted().map(point) / m_session.rendered().magnification;
}

bool Canvas::event(QEvent* event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::ScreenChangeInternal) {
        sendViewport();
    } else if (event->type() == QEvent::Leave) {
        m_ink.point(std::nullopt);
        m_pointer.reset();
        updateHover();
    } else if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) {
        const auto reason = static_cast<QFocusEvent*>(event)->reason();
        m_showsFocus = hasFocus() && (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason);
    } else if (event->type() == QEvent::NativeGesture) {
        if (const auto* gesture = static_cast<QNativeGestureEvent*>(event);
            gesture->gestureType() == Qt::ZoomNativeGesture)
            zoomAt(onFigure(gesture->position()), 1 + gesture->value());
    }
    return QWidget::event(event);
}

bool Canvas::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::LayoutRequest && m_tools->sizeHint().width() != m_tools->width())
        sendViewport();
    if (event->type() == QEvent::Enter) { // Qt sends no Leave when the pointer moves onto a child.
        m_pointer.reset();
        updateHover();
    }
    return false;
}

void Canvas::describe()
{
    const Caption& caption = m_session.rendered().caption;
    const QStringList parts = m_pointsByKey && !m_hover.value.isEmpty()
                                  ? QStringList{m_hover.heading, m_hover.value, m_hover.note}
                                  : QStringList{caption.shows, caption.caveat, m_words};
    // Setting either makes a screen reader speak.
    if (const QString name = "Figure: " + caption.title + ", " + caption.subtitle.text(); name != accessibleName())
        setAccessibleName(name);
    if (const QString description = parts.join(' '); description != accessibleDescription())
        setAccessibleDescription(description);
}

void Canvas::updateHover()
{
    const Figure& figure = m_session.rendered().figure;
    const bool hasTool = m_ink.tool() != SlideInk::Tool::None;
    const Hit hit = m_pointer && !m_isDragging && !hasTool && !m_isBlack ? hitTest(figure, *m_pointer) : Hit();
    m_hover = hit.hotspot && hit.hotspot->hover ? hit.hotspot->hover(hit.point) : Hover();
    m_overlay = hit.hotspot ? std::optional(hoverOverlay(figure, hit, m_hover, theme())) : std::nullopt;
    const bool isLaser = m_ink.tool() == SlideInk::Tool::Laser || (m_isPresenting && m_isDragging && m_zoom.scale == 1);
    setCursor(isLaser || (m_isBlack && !m_audience) ? Qt::BlankCursor
              : hasTool                             ? Qt::CrossCursor
              : m_isDragging                        ? Qt::ClosedHandCursor
              : hit.hotspot && hit.hotspot->paints  ? Qt::CrossCursor
              : hit.hotspot && (hit.hotspot->click || hit.hotspot->choosesClass || !hit.hotspot->link.isEmpty())
                  ? Qt::PointingHandCursor
                  : Qt::ArrowCursor);
    describe();
    m_session.setPreview(m_hover.previews && m_mayPreview ? m_hover.place : std::nullopt);
    redraw();
}

void Canvas::paintAlong(QPointF from, QPointF to, bool erases)
{
    const int steps = 1 + int((to - from).manhattanLength() / 3);
    std::optional<Patch> last;
    for (int step = 1; step <= steps; ++step) {
        const Hit hit = hitTest(m_session.rendered().figure, from + (to - from) * step / steps);
        const auto patch = hit.hotspot && hit.hotspot->paints ? hit.hotspot->paints(hit.point) : std::nullopt;
        if (patch && patch != std::exchange(last, patch))
            m_experiments.paint(*patch, erases);
    }
}

void Canvas::mousePressEvent(QMouseEvent* event)
{
    const QPointF point = onFigure(event->position());
    const Hit hit = hitTest(m_session.rendered().figure, point);
    const bool isLeft = event->button() == Qt::LeftButton && !m_isBlack;
    m_isPainting = isLeft && m_ink.tool() == SlideInk::Tool::None && hit.hotspot && hit.hotspot->paints;
    if (isLeft && m_ink.tool() == SlideInk::Tool::Pen)
        m_ink.draw(point, true);
    else if (m_isPainting)
        paintAlong(point, point, event->modifiers() & Qt::ShiftModifier);
    else if (isLeft && hit.hotspot && hit.hotspot->followsDrag)
        m_session.edit([&, click = m_dragged = hit.hotspot->click](Scene& scene) { click(scene, point); });
    else if (isLeft)
        m_press = point;
    m_pointer = point;
    m_isDragging = false;
}

void Canvas::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF point = onFigure(event->position());
    const QPointF before = std::exchange(m_pointer, point).value_or(point);
    m_mayPreview = true;
    m_pointsByKey = false;
    if (!(event->buttons() & Qt::LeftButton)) {
        m_press.reset();
        m_dragged = nullptr;
        m_isDragging = m_isPainting = false;
    }
    if (m_dragged)
        m_session.edit([&](Scene& scene) { m_dragged(scene, point); });
    if (m_isPainting)
        paintAlong(before, point, event->modifiers() & Qt::ShiftModifier);
    if (m_press && !m_isDragging && (point - *m_press).manhattanLength() > QApplication::startDragDistance()) {
        m_isDragging = true;
        if (m_zoom.scale == 1 && !m_isPresenting)
            emit dragStarted();
    }
    if (m_ink.tool() == SlideInk::Tool::Pen && (event->buttons() & Qt::LeftButton) && !m_isBlack)
        m_ink.draw(point, false);
    if (m_ink.tool() == SlideInk::Tool::Laser || (m_isPresenting && m_isDragging && m_zoom.scale == 1))
        m_ink.point(point);
    if (m_press && m_isDragging && m_zoom.scale > 1)
        zoomAt(*m_press, 1, point - before);
    updateHover();
    if (const auto chooses = m_hover.chooses)
        m_session.edit(chooses);
}

void Canvas::mouseReleaseEvent(QMouseEvent* event)
{
    const bool isClick = std::exchange(m_press, std::nullopt) && !m_isDragging;
    m_isDragging = m_isPainting = false;
    m_dragged = nullptr;
    m_experiments.endStroke();
    if (m_ink.tool() != SlideInk::Tool::Laser)
        m_ink.point(std::nullopt);
    if (isClick)
        clickAt(onFigure(event->position()));
    updateHover();
}

void Canvas::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (const auto direction = directionOfKey(key); direction && (event->modifiers() & Qt::ControlModifier)) {
        m_pointer = nextTarget(m_session.rendered().figure, m_pointsByKey ? m_pointer : std::nullopt, *direction);
        m_pointsByKey = m_mayPreview = true;
        updateHover();
        if (const auto chooses = m_hover.chooses)
            m_session.edit(chooses);
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && m_pointsByKey && m_pointer) {
        const QPointF point = *m_pointer;
        paintAlong(point, point, event->modifiers() & Qt::ShiftModifier);
        m_experiments.endStroke();
        clickAt(point);
    } else {
        QWidget::keyPressEvent(event);
    }
}

void Canvas::clickAt(QPointF point)
{
    const Figure& figure = m_session.rendered().figure;
    const Hit hit = hitTest(figure, point);
    if (hit.hotspot && hit.hotspot->click)
        m_session.editOpening([&](Scene& scene) { hit.hotspot->click(scene, hit.point); });
    else if (hit.hotspot && !hit.hotspot->link.isEmpty())
        QDesktopServices::openUrl(hit.hotspot->link);
    else if (hit.hotspot && hit.hotspot->choosesClass)
        showClassSearch(m_session, *hit.hotspot->choosesClass,
                        mapToGlobal(fromAudience(figure.transform(*hit.group).map(hit.hotspot->rect.bottomLeft()) *
                                                 m_session.rendered().magnification)
                                        .toPoint()),
                        this);
}

void Canvas::wheelEvent(QWheelEvent* event)
{
    const auto scroll = m_session.rendered().figure.scroll;
    if (!scroll)
        return zoomAt(onFigure(event->position()), std::pow(1.25, event->angleDelta().y() / 120.0));
    m_wheelAngle += event->angleDelta().y();
    m_session.edit([&](Scene& scene) { scroll(scene, -m_wheelAngle / 120); });
    m_wheelAngle %= 120;
}

QRectF Canvas::zoomAreaAt(QPointF point) const
{
    QRectF found;
    for (const Group& group : m_session.rendered().figure.groups)
        if (found.isNull() || group.zoomArea.contains(point))
            found = group.zoomArea;
    return found;
}

void Canvas::zoomAt(QPointF point, double factor, QPointF shift)
{
    const QRectF area = zoomAreaAt(point);
    if (area.isNull())
        return;
    double scale = std::clamp(m_zoom.scale * factor, 1.0, 16.0);
    if (factor < 1 && scale < 1.01)
        scale = 1;
    const auto origin = [&](double before, double offset, double moved, double length) {
        return std::clamp(before + offset / length / m_zoom.scale - (offset + moved) / length / scale, 0.0,
                          1 - 1 / scale);
    };
    m_zoom = {scale,
              {origin(m_zoom.origin.x(), point.x() - area.x(), shift.x(), area.width()),
               origin(m_zoom.origin.y(), point.y() - area.y(), shift.y(), area.height())}};
    sendViewport();
}

void Canvas::zoomBy(double factor)
{
    zoomAt(zoomAreaAt({}).center(), factor);
}

void Canvas::fit()
{
    m_zoom = {};
    sendViewport();
}

} // namespace vitrine
