#pragma once

#include "gui/draw/Card.h"

namespace vitrine {

using ValueFormat = std::function<QString(double)>;

/// Returns round values from `low` to `high`, about `count` of them.
std::vector<double> roundTicks(double low, double high, int count);

/// "1,000", "0.25", "−3"
QString tickText(double value);

/// One direction of a chart.
struct Axis {
    enum class Scale {
        Linear,
        Log,
        Count ///< Whole numbers, such as layers, each in the middle of its own slot.
    };

    double from = 0; ///< At the left, or the bottom. It may be the greater end.
    double to = 1;
    Scale scale = Scale::Linear;
    QString title;
    ValueFormat format = tickText; ///< Null for no labels.
    std::vector<double> ticks;     ///< Empty for as many round ones as there is room for.

    /// Returns an axis from 0% to 100%.
    static Axis probability();
    /// That; or, for raw outputs, one that covers `scores`.
    static Axis ofScores(Scoring scoring, const std::vector<float>& scores);
    static Axis counting(int first, int last, const QString& title = {});
    /// Linear, and widened to round ends.
    static Axis covering(double low, double high, const QString& title = {});

    /// 0 at `from`, 1 at `to`.
    double shareOf(double value) const;
    double valueAt(double share) const;
    /// For an axis of that many pixels, where a label needs `pitch` of them.
    std::vector<double> ticksFor(double length, double pitch) const;
};

/// A plot's place and axes, and the marks in it. Points are values, not pixels. A hotspot may keep a copy.
struct Chart {
    QRectF rect;
    Axis x;
    Axis y;

    /// Lays a plot out in `area`, and draws its level lines, labels and titles around it.
    static Chart draw(const Surface& surface, const QRectF& area, const Axis& x, const Axis& y);

    QPointF at(double across, double up) const;
    QPointF valuesAt(QPointF point) const;
    /// The whole height of the plot, one unit wide.
    QRectF slot(double across) const;
    QPainterPath path(const QPolygonF& points) const;

    void line(Figure& figure, const QPolygonF& points, const QColor& colour, double width = 1.5,
              bool dashed = false) const;
    /// Between the line and the bottom.
    void fillUnder(Figure& figure, const QPolygonF& points, const QColor& colour) const;
    /// A dashed line across the plot.
    void level(Figure& figure, double up, const QColor& colour) const;
    /// From 0, or the end nearest to it, within its slot. Returns the bar.
    QRectF bar(Figure& figure, double across, double up, const QColor& colour) const;
    /// One a value, from 0 across. Where they are thinner than a pixel, one bar spans several.
    void bars(Figure& figure, const std::vector<float>& values, const QColor& colour) const;
    void dots(Figure& figure, const QPolygonF& points, double radius, const QColor& colour,
              const QColor& rim = {}) const;
};

void drawDot(Figure& figure, QPointF centre, double radius, const QColor& colour, const QColor& rim);

} // namespace vitrine
