#pragma once

#include "gui/views/parts/Pointer.h"
#include "gui/window/presenting/SlideInk.h"
#include "gui/window/state/ExperimentEditor.h"
#include "gui/window/state/RenderLoop.h"

#include <QTimer>
#include <QWidget>

namespace vitrine {

/// Shows the rendered figure, and turns the pointer into hover, clicks, zoom and pan.
class Canvas : public QWidget {
    Q_OBJECT
public:
    /// The screen that slides are drawn for, where that is not this widget.
    struct Audience {
        QSize size;
        double pixelRatio = 1;
    };

    /// `tools` sits at the right of the figure's heading.
    Canvas(Session& session, RenderLoop& renderLoop, ExperimentEditor& editor, QWidget* tools);

    /// About the middle of the figure.
    void zoomBy(double factor);
    void fit();
    const Hover& hover() const { return m_hover; }

    /// While presenting, it shows only what was drawn as a slide, and a drag points or draws.
    void setPresenting(bool presenting);
    /// With one, this widget shows a smaller copy of the slide.
    void setAudience(const std::optional<Audience>& audience);
    bool isBlack() const { return m_isBlack; }
    void setBlack(bool black);
    SlideInk& ink() { return m_ink; }
    /// All that the audience sees.
    void paintSlide(QPainter& painter, QSize size) const { paintContent(painter, size, m_session.rendered().image); }
    QPointF fromAudience(QPointF point) const { return slideTransform().map(point); }

signals:
    /// What paintSlide() paints, or the cursor.
    void slideChanged();
    void dragStarted();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    /// Ctrl+arrows move a pointer of its own, and Enter clicks or paints with it.
    void keyPressEvent(QKeyEvent* event) override;

private:
    void sendViewport();
    void redraw();
    /// From the audience's screen to this widget.
    QTransform slideTransform() const;
    void paintContent(QPainter& painter, QSize size, const QImage& image) const;
    void paintCopy(QPainter& painter);
    /// A presented figure is magnified.
    QPointF onFigure(QPointF point) const;
    void updateHover();
    void describe();
    void clickAt(QPointF point);
    /// Paints all the way from one point to the other.
    void paintAlong(QPointF from, QPointF to, bool erases);
    QRectF zoomAreaAt(QPointF point) const;
    void zoomAt(QPointF point, double factor, QPointF shift = {});

    Session& m_session;
    RenderLoop& m_renderLoop;
    ExperimentEditor& m_experiments;
    QWidget* m_tools;
    Zoom m_zoom;
    std::optional<QPointF> m_pointer;
    std::optional<QPointF> m_press;
    bool m_pointsByKey = false;
    bool m_showsFocus = false; ///< The canvas was reached with Tab.
    bool m_isDragging = false;
    bool m_isPainting = false;
    std::function<void(Scene&, QPointF)> m_dragged; ///< What the drag repeats, if it began on a scroll bar.
    int m_wheelAngle = 0;                           ///< What has been turned since the last whole row.
    bool m_mayPreview = false;                      ///< Hovering previews a query only once the pointer has moved.
    Hover m_hover;
    QString m_words; ///< The figure's text, gathered once and not at every move of the pointer.
    std::optional<Figure> m_overlay;
    double m_progress = 1;
    QTimer m_progressDelay;
    bool m_isPresenting = false;
    bool m_isBlack = false;
    std::optional<Audience> m_audience;
    QImage m_reduced; ///< The figure at the size of the copy; null until it is needed.
    SlideInk m_ink;
};

} // namespace vitrine
