#include "gui/window/video/Timeline.h"

#include "gui/draw/Chart.h"
#include "gui/draw/Painter.h"
#include "gui/window/widgets/Style.h"

#include <QMouseEvent>
#include <QPainter>

namespace vitrine {
namespace {

constexpr int timelineSlots = 1000;

} // namespace

Timeline::Timeline(Session& session, LivePlayer& player) : m_session(session), m_player(player)
{
    setAccessibleName("Timeline");
    setCursor(Qt::PointingHandCursor);
    setFixedHeight(56);
    setMinimumWidth(80);
    connect(&session, &Session::renderedChanged, this, &Timeline::record);
    connect(&player, &LivePlayer::changed, this, qOverload<>(&QWidget::update));
}

void Timeline::record()
{
    const auto& run = m_session.rendered().run;
    const VideoFile* video = m_player.video();
    if (!run || !video || run->spec.photo.name != video->path())
        return;
    const QString key = cacheKey(video->path(), run->photo->source.stamp, traceSettingsKey(*run->model, run->spec),
                                 run->model->readOutKey, run->spec.labels, run->labels->brief.value(0));
    if (std::exchange(m_key, key) != key)
        m_scores.clear();
    if (!run->isRaw() && !run->scores.empty())
        m_scores[qRound(timelineSlots * video->secondsAt(run->spec.photo.frame) / video->seconds())] =
            topPredictions(run->logits, run->shape().scoring, *run->labels, 20);

    std::map<int, float> sums;
    for (const auto& [slot, predictions] : m_scores)
        for (const Prediction& prediction : predictions)
            sums[prediction.index] += prediction.score;
    // Classes that stay among the leaders keep their places, and so their colours.
    std::vector<std::pair<int, float>> best(std::min<std::size_t>(3, sums.size()));
    std::ranges::partial_sort_copy(sums, best, std::greater(), &std::pair<const int, float>::second,
                                   &std::pair<int, float>::second);
    m_leaders.resize(best.size(), {-1});
    const auto isOut = [&](int index) { return std::ranges::count(best, index, &std::pair<int, float>::first) == 0; };
    for (const auto& [index, sum] : best)
        if (std::ranges::count(m_leaders, index, &Prediction::index) == 0)
            std::ranges::find_if(m_leaders, isOut, &Prediction::index)->index = index;
    QStringList names;
    for (Prediction& leader : m_leaders)
        names << (leader.label = run->labels->brief[leader.index]);
    setAccessibleDescription(names.join(", "));
    update();
}

QRectF Timeline::track() const
{
    return QRectF(rect()).adjusted(1, 18, -1, -1);
}

double Timeline::topScore() const
{
    double highest = 0;
    for (const auto& [slot, predictions] : m_scores)
        for (const Prediction& prediction : predictions)
            if (std::ranges::count(m_leaders, prediction.index, &Prediction::index) > 0)
                highest = std::max(highest, double(prediction.score));
    return highest <= 0.1 ? 0.1 : highest <= 0.25 ? 0.25 : highest <= 0.5 ? 0.5 : 1;
}

void Timeline::drawCurve(Figure& figure, int classIndex, double top, const QColor& colour) const
{
    // Frames that are further apart are not joined: nothing is known of what lies between them.
    const double longestGap = std::max(2.0, 2 * timelineSlots / m_player.video()->seconds());
    const QRectF area = track().adjusted(0, 3, 0, -3);
    QPainterPath path;
    std::optional<int> last;
    for (const auto& [slot, predictions] : m_scores) {
        const auto found = std::ranges::find(predictions, classIndex, &Prediction::index);
        const QPointF point(area.left() + area.width() * slot / timelineSlots,
                            area.bottom() - area.height() * (found == predictions.end() ? 0 : found->score) / top);
        if (!last || slot - *last > longestGap) {
            path.moveTo(point);
            drawDot(figure, point, 2.5, colour, {});
        }
        path.lineTo(point);
        last = slot;
    }
    figure.add(Shape{path, {}, colour, 1.5});
}

void Timeline::paintEvent(QPaintEvent*)
{
    Figure figure;
    const QRectF area = track();
    figure.box(area, 5, theme().field);
    if (const VideoFile* video = m_player.video()) {
        const bool isDark = m_session.preferences().isDark();
        const std::array colours{theme().accent, QColor(isDark ? 0xF5B041 : 0xB8620A),
                                 QColor(isDark ? 0xE79BD0 : 0xA3417F)};
        const bool hasScores = m_key.startsWith(cacheKey(video->path()));
        const double top = topScore();
        double x = area.left();
        double keyWidth = area.width();
        if (hasScores && !m_leaders.empty())
            keyWidth -=
                figure.text({area.right(), 8}, QString("0–%1%").arg(100 * top), {13, theme().muted}, Align::Right);
        for (std::size_t i = 0; hasScores && i < m_leaders.size(); ++i) {
            drawCurve(figure, m_leaders[i].index, top, colours[i]);
            drawDot(figure, {x + 4, 8}, 3.5, colours[i], {});
            x += 26 + figure.text({x + 12, 8}, m_leaders[i].label, {13, theme().muted}, Align::Left, keyWidth / 3 - 26);
        }
        const double now = area.left() + area.width() * video->secondsAt(m_player.frame()) / video->seconds();
        figure.line({now, area.top()}, {now, area.bottom()}, theme().text, 2);
    }
    QPainter painter(this);
    paintFigure(painter, figure);
}

void Timeline::mousePressEvent(QMouseEvent* event)
{
    m_wasPlaying = m_player.isPlaying();
    mouseMoveEvent(event);
}

void Timeline::mouseMoveEvent(QMouseEvent* event)
{
    if (const VideoFile* video = m_player.video())
        m_player.seek(video->frameAt(video->seconds() * (event->position().x() - track().left()) / track().width()));
}

void Timeline::mouseReleaseEvent(QMouseEvent*)
{
    if (m_wasPlaying && m_player.video() && m_player.frame() < m_player.video()->frameCount())
        m_player.setPlaying(true);
}

} // namespace vitrine
