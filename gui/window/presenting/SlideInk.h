#pragma once

#include <QElapsedTimer>
#include <QPolygonF>
#include <QTimer>

#include <deque>
#include <optional>
#include <vector>

class QPainter;

namespace vitrine {

/// The laser pointer and the pen's strokes, in a presented figure's logical pixels. None of it is saved.
class SlideInk : public QObject {
    Q_OBJECT
public:
    enum class Tool { None, Laser, Pen };

    SlideInk();

    Tool tool() const { return m_tool; }
    void setTool(Tool tool);

    /// Moves the laser's spot, or puts it out.
    void point(std::optional<QPointF> at);
    void draw(QPointF to, bool startsStroke);
    bool hasStrokes() const { return !m_strokes.empty(); }
    void eraseLast();
    void erase();

    void paint(QPainter& painter) const;

signals:
    void moved();
    /// The tool, or whether there are strokes.
    void changed();

private:
    struct TrailPoint {
        QPointF at;
        qint64 milliseconds;
    };

    Tool m_tool = Tool::None;
    std::vector<QPolygonF> m_strokes;
    std::optional<QPointF> m_spot;
    std::deque<TrailPoint> m_trail; ///< Where the spot has just been, which helps the eye to find it.
    QElapsedTimer m_clock;
    QTimer m_fading;
};

} // namespace vitrine
