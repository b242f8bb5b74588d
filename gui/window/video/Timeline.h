#pragma once

#include "gui/window/video/LivePlayer.h"

#include <QWidget>

#include <map>

namespace vitrine {

/// A video from start to end, to scrub along, with the scores of its leading classes wherever they have been computed.
class Timeline : public QWidget {
    Q_OBJECT
public:
    Timeline(Session& session, LivePlayer& player);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void record();
    QRectF track() const;
    /// The score at the top of the track.
    double topScore() const;
    void drawCurve(Figure& figure, int classIndex, double top, const QColor& colour) const;

    Session& m_session;
    LivePlayer& m_player;
    QString m_key; ///< The key stands for all that the scores were computed with.
    /// The likeliest classes of one frame in each thousandth of the video, unsmoothed.
    std::map<int, std::vector<Prediction>> m_scores;
    std::vector<Prediction> m_leaders; ///< These classes have the highest mean scores.
    bool m_wasPlaying = false;
};

} // namespace vitrine
