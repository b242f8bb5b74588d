#pragma once

#include "gui/figures/drawing/Pointer.h"
#include "gui/window/state/ExperimentEditor.h"
#include "gui/window/state/RenderLoop.h"

#include <QTimer>
#include <QWidget>

namespace vitrine {

/// Shows the rendered figure, and turns the pointer into hover, clicks, zoom and pan.
class Canvas : public QWidget {
    Q_OBJECT
public:
    /// `tools` sits at the right of the figure's heading.
    Canvas(Session& session, RenderLoop& renderLoop, ExperimentEditor& editor, QWidget* tools);

    /// About the middle of the figure.
    void zoomBy(double factor);
    void fit();
    const Hover& hover() const { return m_hover; }

signals:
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
    bool m_showsFocus = false; ///< It was reached with Tab.
    bool m_isDragging = false;
    bool m_isPainting = false;
    bool m_mayPreview = false; ///< Hovering previews a query only once the pointer has moved.
    Hover m_hover;
    QString m_words; ///< The figure's text, gathered once and not at every move of the pointer.
    std::optional<Figure> m_overlay;
    double m_progress = 1;
    QTimer m_progressDelay;
};

} // namespace vitrine
