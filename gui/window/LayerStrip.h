#pragma once

#include "gui/window/Session.h"

#include <QTimer>
#include <QWidget>

namespace vitrine {

/// One cell a layer: the page's playable axis.
class LayerStrip : public QWidget {
    Q_OBJECT
public:
    explicit LayerStrip(Session& session);

    bool isPlaying() const { return m_player.isActive(); }
    void setPlaying(bool playing);
    QRectF cell(int layer) const;
    QSize sizeHint() const override;

signals:
    void playingChanged(bool playing);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override { mousePressEvent(event); }

private:
    int layers() const;

    Session& m_session;
    QTimer m_player;
};

} // namespace vitrine
