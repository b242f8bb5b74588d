#pragma once

#include "gui/window/Session.h"

#include <QTimer>
#include <QWidget>

namespace vitrine {

/// The page's playable axis: one cell a layer, or a tenth of the patches.
class LayerStrip : public QWidget {
    Q_OBJECT
public:
    explicit LayerStrip(Session& session);

    bool isPlaying() const { return m_player.isActive(); }
    void setPlaying(bool playing);
    /// From 1.
    QRectF cell(int index) const;
    QSize sizeHint() const override;

signals:
    void playingChanged(bool playing);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override { mousePressEvent(event); }

private:
    void advance();
    bool stepsShares() const;
    int cells() const;
    /// From 1.
    int current() const;

    Session& m_session;
    QTimer m_player;
};

} // namespace vitrine
