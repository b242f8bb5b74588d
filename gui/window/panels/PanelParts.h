#pragma once

#include "gui/window/state/Session.h"

#include <QScrollArea>

// What the side panel's pages are made of.
namespace vitrine {

inline constexpr int panelWidth = 300;
inline constexpr int panelMargin = 20;

/// Painted as figures are, so that it is set like them.
class PaintedPanel : public QWidget {
public:
    /// `draw` returns the height that it took.
    using Draw = std::function<double(Figure&, double width)>;

    PaintedPanel(const Session& session, Draw draw);

    QSize sizeHint() const override { return {panelWidth - 2 * panelMargin, m_height}; }

    std::function<void(const QMouseEvent&)> onPress;

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent*) override;
    void resizeEvent(QResizeEvent*) override { refresh(); }

private:
    void refresh();

    Draw m_draw;
    Figure m_figure;
    const Theme* m_theme = nullptr;
    int m_width = 0;
    int m_height = 0;
};

/// As tall as its content, and scrolling only where the window is too low for that.
class Shrinkable : public QScrollArea {
public:
    Shrinkable(QWidget* content, int least);

    QSize sizeHint() const override { return widget()->sizeHint(); }
    QSize minimumSizeHint() const override { return {1, std::min(m_least, sizeHint().height())}; }
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    int m_least;
};

QWidget* makeSection(const QList<QWidget*>& widgets);

} // namespace vitrine
