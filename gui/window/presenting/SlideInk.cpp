#include "gui/window/presenting/SlideInk.h"

#include "gui/draw/Theme.h"

#include <QPainter>
#include <QPainterPath>

namespace vitrine {
namespace {

constexpr qint64 trailMilliseconds = 260;
constexpr QColor laserColour{0xFF, 0x2D, 0x37};
constexpr QColor penColour{0x2B, 0xE5, 0x84}; // Far from the colours of the usual maps.

/// Through the middles of its segments, which rounds off a hand's jitter.
QPainterPath smoothedStroke(const QPolygonF& points)
{
    QPainterPath path(points.front());
    for (qsizetype i = 1; i + 1 < points.size(); ++i)
        path.quadTo(points[i], (points[i] + points[i + 1]) / 2);
    path.lineTo(points.back() + QPointF(0.01, 0)); // So that a click leaves a dot.
    return path;
}

QPen roundPen(const QColor& colour, double width)
{
    return {colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

} // namespace

SlideInk::SlideInk()
{
    m_clock.start();
    m_fading.setInterval(16);
    connect(&m_fading, &QTimer::timeout, this, [this] {
        while (!m_trail.empty() && m_clock.elapsed() - m_trail.front().milliseconds > trailMilliseconds)
            m_trail.pop_front();
        if (m_trail.empty())
            m_fading.stop();
        emit moved();
    });
}

void SlideInk::setTool(Tool tool)
{
    m_tool = tool;
    point(std::nullopt);
    emit changed();
}

void SlideInk::point(std::optional<QPointF> at)
{
    if (std::exchange(m_spot, at) == at)
        return;
    if (!at)
        m_trail.clear();
    else
        m_trail.push_back({*at, m_clock.elapsed()});
    if (!m_fading.isActive())
        m_fading.start();
    emit moved();
}

void SlideInk::draw(QPointF to, bool startsStroke)
{
    if (startsStroke || m_strokes.empty()) {
        m_strokes.emplace_back();
        emit changed();
    }
    m_strokes.back() << to;
    emit moved();
}

void SlideInk::eraseLast()
{
    if (hasStrokes())
        m_strokes.pop_back();
    emit changed();
}

void SlideInk::erase()
{
    m_strokes.clear();
    emit changed();
}

void SlideInk::paint(QPainter& painter) const
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {roundPen(withAlpha(mark::keyline, 0.75), 5.5), roundPen(penColour, 3.5)})
        for (const QPolygonF& stroke : m_strokes)
            painter.strokePath(smoothedStroke(stroke), pen);

    for (std::size_t i = 1; i < m_trail.size(); ++i) {
        const double left = 1 - double(m_clock.elapsed() - m_trail[i].milliseconds) / trailMilliseconds;
        painter.setPen(roundPen(laserColour, 6 * std::max(left, 0.05)));
        painter.drawLine(m_trail[i - 1].at, m_trail[i].at);
    }
    if (m_spot) {
        constexpr double glowRadius = 18;
        QRadialGradient glow(*m_spot, glowRadius);
        glow.setStops({{0.25, withAlpha(laserColour, 0.7)}, {1, withAlpha(laserColour, 0)}});
        painter.setPen(Qt::NoPen);
        painter.setBrush(glow);
        painter.drawEllipse(*m_spot, glowRadius, glowRadius);
        painter.setPen(QPen(mark::hover, 1.5));
        painter.setBrush(laserColour);
        painter.drawEllipse(*m_spot, 6.0, 6.0);
    }
    painter.restore();
}

} // namespace vitrine
