#include "gui/window/shell/PlaybackStrip.h"

#include "gui/draw/Painter.h"
#include "gui/window/widgets/Style.h"

#include <QMouseEvent>
#include <QPainter>

namespace vitrine {

PlaybackStrip::PlaybackStrip(Session& session) : m_session(session)
{
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    setMinimumWidth(1);
    connect(&m_player, &QTimer::timeout, this, &PlaybackStrip::advance);
    connect(&session, &Session::renderedChanged, this, [this, shown = QSize(), playedOnce = false]() mutable {
        setEnabled(m_session.axis() != nullptr);
        setAccessibleName(name());
        const bool playsOnce = axis().playsOnce();
        if (const bool changed = std::exchange(playedOnce, playsOnce) != playsOnce; changed || !isEnabled()) {
            setPlaying(false);
            setPlaying(playsOnce && current() == 0);
        }
        if (std::exchange(shown, sizeHint()) != sizeHint())
            updateGeometry();
        update();
    });
}

const PlaybackAxis& PlaybackStrip::axis() const
{
    return m_session.axis() ? *m_session.axis() : *layerAxis();
}

QString PlaybackStrip::name() const
{
    return axis().name(m_session.scene());
}

QStringList PlaybackStrip::stops() const
{
    return m_session.rendered().run ? axis().stops(*m_session.rendered().run) : QStringList();
}

int PlaybackStrip::current() const
{
    const RenderedFigure& rendered = m_session.rendered();
    return isEnabled() && rendered.run ? axis().stopOf(m_session.scene(), rendered.at, *rendered.run) : -1;
}

bool PlaybackStrip::hasLongLabels() const
{
    return std::ranges::any_of(stops(), [](const QString& label) { return label.size() > 2; });
}

QSize PlaybackStrip::sizeHint() const
{
    return {(hasLongLabels() ? 58 : 44) * int(stops().size()), 36};
}

void PlaybackStrip::advance()
{
    const RenderedFigure& rendered = m_session.rendered();
    bool goesOn = false;
    m_session.edit([&](Scene& scene) { goesOn = axis().advance(scene, rendered.at, *rendered.run); });
    setPlaying(goesOn);
}

void PlaybackStrip::setPlaying(bool playing)
{
    if (playing == isPlaying() || (playing && !isEnabled()))
        return;
    playing ? m_player.start(axis().tickMilliseconds()) : m_player.stop();
    if (playing && axis().playsOnce() && current() + 1 == stops().size())
        m_session.stepAlongAxis(-current());
    emit playingChanged(playing);
}

QRectF PlaybackStrip::cell(int stop) const
{
    const double pitch = double(width()) / double(stops().size());
    return {QPointF(qRound(stop * pitch), 0), QPointF(qRound((stop + 1) * pitch), height())};
}

void PlaybackStrip::paintEvent(QPaintEvent*)
{
    const QStringList labels = stops();
    if (labels.isEmpty())
        return;
    const int chosen = current();
    Figure figure;
    figure.box(rect(), 6, theme().field);
    if (const auto start = axis().rangeStart(m_session.rendered().at); start && chosen >= 0)
        figure.box(cell(*start) | cell(chosen), 6, theme().tint);
    const int size = cell(0).width() < (hasLongLabels() ? 57 : 36) ? 13 : 15;
    const auto labelRect = [&](int stop) { // Its cell, widened within the strip if the label needs that.
        const double wide = std::max(cell(stop).width(),
                                     textWidth(labels[stop], {size, {}, QFont::DemiBold}) + (hasLongLabels() ? 12 : 4));
        return QRectF(std::max(0.0, std::min(cell(stop).center().x() - wide / 2, width() - wide)), 0, wide, height());
    };
    if (chosen >= 0)
        figure.box(labelRect(chosen), 6, theme().accent);
    double taken = 0;
    for (int stop = 0; stop < labels.size(); ++stop) {
        const TextStyle style{size, stop == chosen ? theme().onAccent : theme().text,
                              stop == chosen ? QFont::DemiBold : QFont::Medium};
        // Where the cells are narrower than their labels, a label is left out rather than touch another.
        const QRectF place = labelRect(stop).adjusted(0.5, 0, -0.5, 0);
        const int last = int(labels.size()) - 1;
        if (stop == chosen || (place.left() >= taken && (stop == last || !place.intersects(labelRect(last))) &&
                               (chosen < 0 || !place.intersects(labelRect(chosen))))) {
            figure.text(place.center(), labels[stop], style, Align::Centre);
            taken = place.right();
        }
    }
    QPainter painter(this);
    paintFigure(painter, figure);
}

void PlaybackStrip::mousePressEvent(QMouseEvent* event)
{
    setPlaying(false);
    m_session.stepAlongAxis(int(event->position().x() * double(stops().size()) / width()) - current());
}

} // namespace vitrine
