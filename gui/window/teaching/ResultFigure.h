#pragma once

#include "gui/draw/Figure.h"
#include "gui/engine/folder/Judgements.h"

#include <QWidget>

namespace vitrine {

class Thumbnails;

/// The Folder page's confusion matrix and gallery, for classes that were just taught. The arrows point at a cell or a
/// photo, Enter clicks there, and Delete rejects a photo.
class ResultFigure : public QWidget {
    Q_OBJECT

public:
    explicit ResultFigure(Thumbnails& thumbnails);

    void setJudgements(Judgements judgements);
    const Figure& figure() const { return m_figure; }

signals:
    void photoChosen(const QString& path);
    void photoRejected(const QString& path);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { layOut(); }
    void showEvent(QShowEvent* /*event*/) override { layOut(); }
    void leaveEvent(QEvent* /*event*/) override { point(std::nullopt); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void layOut();
    void point(std::optional<QPointF> at);
    /// What a click at the pointer would leave. Its photo is set if the pointer is on one.
    Scene clicked() const;
    void click();
    void scroll(int rows);

    Thumbnails& m_thumbnails;
    Judgements m_judgements;
    FigureSpec m_spec;
    Figure m_figure;
    std::optional<QPointF> m_pointer;
    std::optional<Figure> m_overlay;
    int m_wheelAngle = 0;
};

} // namespace vitrine
