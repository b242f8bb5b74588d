#include "gui/window/LayerStrip.h"

#include "gui/figures/Painter.h"
#include "gui/window/Style.h"

#include <QMouseEvent>
#include <QPainter>

namespace vitrine {

LayerStrip::LayerStrip(Session& session) : m_session(session)
{
    setAccessibleName("Layer");
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    setMinimumWidth(1);
    m_player.setInterval(700);
    connect(&m_player, &QTimer::timeout, this, [this] {
        const int first = std::max(1, m_session.scene().figure.firstLayer);
        m_session.stepLayer(m_session.layer() == layers() ? first - layers() : 1);
    });
    connect(&session, &Session::stageChanged, this, [this, shown = 0]() mutable {
        const View* view = m_session.stage().view;
        setEnabled(view && view->accepts("layer"));
        if (!isEnabled())
            setPlaying(false);
        if (std::exchange(shown, layers()) != layers())
            updateGeometry();
        update();
    });
}

int LayerStrip::layers() const
{
    return m_session.stage().run ? m_session.stage().run->shape().layers : 0;
}

QSize LayerStrip::sizeHint() const
{
    return {44 * layers(), 36};
}

void LayerStrip::setPlaying(bool playing)
{
    if (playing == isPlaying() || (playing && !isEnabled()))
        return;
    playing ? m_player.start() : m_player.stop();
    emit playingChanged(playing);
}

QRectF LayerStrip::cell(int layer) const
{
    const double pitch = double(width()) / layers();
    return {QPointF(qRound((layer - 1) * pitch), 0), QPointF(qRound(layer * pitch), height())};
}

void LayerStrip::paintEvent(QPaintEvent*)
{
    if (layers() == 0)
        return;
    const Stage& stage = m_session.stage();
    const int current = isEnabled() ? stage.at.layer + 1 : 0;
    Figure figure;
    figure.box(rect(), 6, theme().field);
    if (isEnabled() && stage.view->info().spansLayers)
        figure.box(cell(stage.at.firstLayer + 1) | cell(current), 6, theme().tint);
    if (isEnabled())
        figure.box(cell(current), 6, theme().accent);
    const double pitch = cell(1).width();
    for (int layer = 1; layer <= layers(); ++layer)
        if (layer == current || pitch >= 18 || (layer % 2 == 1 && std::abs(layer - current) > 1))
            figure.text(cell(layer).center(), QString::number(layer),
                        {pitch < 30 ? 13 : 15,
                         layer == current ? theme().onAccent
                         : isEnabled()    ? theme().text
                                          : theme().edge,
                         layer == current ? QFont::DemiBold : QFont::Medium},
                        Align::Centre);
    QPainter painter(this);
    paintFigure(painter, figure);
}

void LayerStrip::mousePressEvent(QMouseEvent* event)
{
    setPlaying(false);
    m_session.stepLayer(int(event->position().x() * layers() / width()) + 1 - m_session.layer());
}

} // namespace vitrine
