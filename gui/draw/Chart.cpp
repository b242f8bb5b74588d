#include "gui/draw/Chart.h"

#include <cmath>

namespace vitrine {
namespace {

/// Powers of ten, with their doubles and halves if those are too few.
std::vector<double> logTicks(double low, double high, int room)
{
    const double decades = std::log10(high / low);
    const int stride = std::max(1, int(std::ceil(decades / room)));
    std::vector<double> ticks;
    for (int power = int(std::floor(std::log10(low))); std::pow(10, power) <= high * 1.000001; power += stride)
        for (const int factor : {1, 2, 5})
            if (const double tick = factor * std::pow(10, power); tick >= low * 0.999999 && tick <= high * 1.000001 &&
                                                                  (factor == 1 || (decades < 2 && room >= 3 * decades)))
                ticks.push_back(tick);
    return ticks.size() < 2 && decades < 1 ? roundTicks(low, high, std::min(room, 4)) : ticks;
}

void drawBottomLabels(const Surface& surface, const Chart& chart, const QRectF& area, bool titleBetween)
{
    const Axis& axis = chart.x;
    const double y = chart.rect.bottom() + 15;
    if (titleBetween) {
        const double from = chart.rect.left() +
                            surface.figure.text({chart.rect.left(), y}, axis.format(axis.from), surface.muted()) + 6;
        const double to =
            chart.rect.right() - 6 -
            surface.figure.text({chart.rect.right(), y}, axis.format(axis.to), surface.muted(), Align::Right);
        surface.figure.text({(from + to) / 2, y}, axis.title, surface.muted(), Align::Centre, to - from);
        return;
    }
    if (axis.format)
        for (const double tick : axis.ticksFor(chart.rect.width(), axis.scale == Axis::Scale::Count ? 21 : 64)) {
            const QString label = axis.format(tick);
            const double x =
                std::min(chart.at(tick, chart.y.from).x(), area.right() - textWidth(label, surface.muted()) / 2);
            surface.figure.text({x, y}, label, surface.muted(), Align::Centre);
        }
    surface.figure.text({chart.rect.center().x(), area.bottom() - 7}, axis.title, surface.muted(), Align::Centre,
                        chart.rect.width());
}

} // namespace

std::vector<double> roundTicks(double low, double high, int count)
{
    std::vector<double> ticks;
    if (!(high - low > 1e-5 * std::abs(high)) || count < 1)
        return ticks;
    const double rough = (high - low) / count;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : rough > decade ? 2 : 1);
    for (auto i = qint64(std::ceil(low / step)); double(i) * step <= high + 1e-9 * step; ++i)
        ticks.push_back(double(i) * step);
    return ticks;
}

QString tickText(double value)
{
    return (std::abs(value) >= 1000 && std::abs(value) < 1e9 ? countText(std::llround(value))
                                                             : QString::number(value, 'g', 4))
        .replace('-', u'−');
}

Axis Axis::probability()
{
    return {.format = [](double share) { return QString("%1%").arg(qRound(100 * share)); }, .ticks = {0, 0.5, 1}};
}

Axis Axis::ofScores(Scoring scoring, const std::vector<float>& scores)
{
    if (scoring != Scoring::Raw)
        return probability();
    const auto [low, high] = std::ranges::minmax(scores);
    Axis axis = covering(low, high);
    axis.ticks = {axis.from, (axis.from + axis.to) / 2, axis.to};
    return axis;
}

Axis Axis::counting(int first, int last, const QString& title)
{
    return {.from = first - 0.5, .to = last + 0.5, .scale = Scale::Count, .title = title};
}

Axis Axis::covering(double low, double high, const QString& title)
{
    const std::vector<double> ticks = roundTicks(low, high, 10);
    if (ticks.size() < 2)
        return {.from = low, .to = low + std::max(1.0, std::abs(low)), .title = title};
    const double step = ticks[1] - ticks[0];
    return {.from = step * std::floor(low / step), .to = step * std::ceil(high / step), .title = title};
}

double Axis::shareOf(double value) const
{
    return scale == Scale::Log ? std::log(std::max(value, std::min(from, to)) / from) / std::log(to / from)
                               : (value - from) / (to - from);
}

double Axis::valueAt(double share) const
{
    return scale == Scale::Log ? from * std::pow(to / from, share) : from + share * (to - from);
}

std::vector<double> Axis::ticksFor(double length, double pitch) const
{
    if (!ticks.empty())
        return length >= pitch * double(ticks.size() - 1) / 2 ? ticks : std::vector{ticks.front(), ticks.back()};
    const auto [low, high] = std::minmax(from, to);
    const int room = std::max(1, int(length / pitch));
    if (scale == Scale::Log)
        return logTicks(low, high, room);
    if (scale == Scale::Linear)
        return roundTicks(low, high, std::clamp(room, 2, 8));
    std::vector<double> wholes;
    for (int whole = int(std::ceil(low)); whole <= high; whole += std::max(1, int(std::ceil((high - low) / room))))
        wholes.push_back(whole);
    return wholes;
}

Chart Chart::draw(const Surface& surface, const QRectF& area, const Axis& x, const Axis& y)
{
    const bool titleBetween = x.format && x.ticks == std::vector{x.from, x.to};
    const double below = (x.format ? 24 : 6) + (x.title.isEmpty() || titleBetween ? 0 : 18);
    Chart chart{area.adjusted(0, y.title.isEmpty() ? 8 : 30, 0, -below), x, y};
    const std::vector<double> levels = y.ticksFor(chart.rect.height(), 40);
    double widest = -8;
    if (y.format)
        for (const double tick : levels)
            widest = std::max(widest, textWidth(y.format(tick), surface.muted()));
    chart.rect.setLeft(area.left() + std::ceil(widest) + 8);

    for (const double tick : levels) {
        const double height = std::round(chart.at(x.from, tick).y()) + 0.5;
        surface.figure.line({chart.rect.left(), height}, {chart.rect.right(), height}, surface.colours.line);
        if (y.format)
            surface.figure.text({chart.rect.left() - 8, height}, y.format(tick), surface.muted(), Align::Right);
    }
    surface.figure.text({area.left(), area.top() + 8}, y.title, surface.muted(), Align::Left, area.width());
    drawBottomLabels(surface, chart, area, titleBetween);
    return chart;
}

QPointF Chart::at(double across, double up) const
{
    return {rect.left() + x.shareOf(across) * rect.width(), rect.bottom() - y.shareOf(up) * rect.height()};
}

QPointF Chart::valuesAt(QPointF point) const
{
    return {x.valueAt((point.x() - rect.left()) / rect.width()),
            y.valueAt((rect.bottom() - point.y()) / rect.height())};
}

QRectF Chart::slot(double across) const
{
    return QRectF(at(across - 0.5, y.to), at(across + 0.5, y.from)).normalized();
}

QPainterPath Chart::path(const QPolygonF& points) const
{
    QPolygonF placed;
    for (const QPointF point : points)
        placed << at(point.x(), point.y());
    QPainterPath result;
    result.addPolygon(placed);
    return result;
}

void Chart::line(Figure& figure, const QPolygonF& points, const QColor& colour, double width, bool dashed) const
{
    if (points.size() > 1)
        figure.add(Shape{path(points), {}, colour, width, dashed});
}

void Chart::fillUnder(Figure& figure, const QPolygonF& points, const QColor& colour) const
{
    if (points.size() > 1)
        figure.add(Shape{
            path(QPolygonF(points) << QPointF(points.back().x(), y.from) << QPointF(points[0].x(), y.from)), colour});
}

void Chart::level(Figure& figure, double up, const QColor& colour) const
{
    figure.line(at(x.from, up), at(x.to, up), colour, 1, true);
}

QRectF Chart::bar(Figure& figure, double across, double up, const QColor& colour) const
{
    const QPointF foot = at(across, std::clamp(0.0, std::min(y.from, y.to), std::max(y.from, y.to)));
    const double width = std::min(0.84 * slot(across).width(), 64.0);
    const double rise = foot.y() - at(across, up).y();
    const double height = std::max(std::min(2.0, width), std::abs(rise));
    const QRectF box(foot.x() - width / 2, rise >= 0 ? foot.y() - height : foot.y(), width, height);
    figure.box(box, std::min(3.0, width / 4), colour);
    return box;
}

void Chart::bars(Figure& figure, const std::vector<float>& values, const QColor& colour) const
{
    const int count = int(values.size());
    const int group = int(std::ceil(count / std::max(1.0, rect.width() * 1.4)));
    const double gap = slot(0).width() > 3.5 ? 0.12 : 0;
    QPainterPath outline;
    for (int first = 0; first < count; first += group) {
        const int end = std::min(count, first + group);
        const auto [low, high] = std::minmax_element(values.begin() + first, values.begin() + end);
        outline.addRect(QRectF(at(first - 0.5 + gap, std::max(0.0F, *high)), at(end - 0.5 - gap, std::min(0.0F, *low)))
                            .adjusted(0, -0.3, 0, 0.3));
        // The time to fill a path grows with the square of the edges that share a line.
        if (outline.elementCount() > 100 || end == count)
            figure.add(Shape{std::exchange(outline, {}), colour});
    }
}

void Chart::dots(Figure& figure, const QPolygonF& points, double radius, const QColor& colour, const QColor& rim) const
{
    for (const QPointF point : points)
        drawDot(figure, at(point.x(), point.y()), radius, colour, rim);
}

void drawDot(Figure& figure, QPointF centre, double radius, const QColor& colour, const QColor& rim)
{
    QPainterPath dot;
    dot.addEllipse(centre, radius, radius);
    figure.add(Shape{dot, colour, rim, 1.5});
}

} // namespace vitrine
