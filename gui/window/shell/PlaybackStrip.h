#pragma once

#include "gui/window/state/Session.h"

#include <QTimer>
#include <QWidget>

namespace vitrine {

/// The view's PlaybackAxis, one cell a stop.
class PlaybackStrip : public QWidget {
    Q_OBJECT
public:
    explicit PlaybackStrip(Session& session);

    bool isPlaying() const { return m_player.isActive(); }
    void setPlaying(bool playing);
    QString name() const;
    QRectF cell(int stop) const;
    QSize sizeHint() const override;

signals:
    void playingChanged(bool playing);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override { mousePressEvent(event); }

private:
    void advance();
    const PlaybackAxis& axis() const;
    QStringList stops() const;
    bool hasLongLabels() const;
    /// -1 while disabled.
    int current() const;

    Session& m_session;
    QTimer m_player;
};

} // namespace vitrine
