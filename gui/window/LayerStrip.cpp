#include "gui/window/LayerStrip.h"

#include "core/analysis/Faithfulness.h"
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
    connect(&m_player, &QTimer::timeout, this, &LayerStrip::advance);
    connect(&session, &Session::stageChanged, this, [this, shown = QSize(), couldFly = false]() mutable {
        const View* view = m_session.stage().view;
        setEnabled(view && view->moves());
        const bool canFly = m_session.accepts("apart");
        if (const bool changed = std::exchange(couldFly, canFly) != canFly; changed || !isEnabled()) {
            setPlaying(false);
            setPlaying(canFly && m_session.scene().figure.apart == 0);
        }
        if (std::exchange(shown, sizeHint()) != sizeHint())
            updateGeometry();
        update();
    });
}

void LayerStrip::advance()
{
    const FigureSpec& figure = m_session.scene().figure;
    if (m_session.accepts("apart")) {
        const double apart = std::min(1.0, qRound(100 * figure.apart + 1) / 100.0);
        m_session.edit([&](Scene& scene) { scene.figure.apart = apart; });
        setPlaying(apart < 1);
    } else {
        m_session.stepLayer(current() == cells() ? std::max(1, figure.firstLayer) - cells() : 1);
    }
}

bool LayerStrip::stepsShares() const
{
    return m_session.accepts("share") || m_session.accepts("apart");
}

int LayerStrip::cells() const
{
    return stepsShares() ? curveSteps + 1 : m_session.stage().run ? m_session.stage().run->shape().layers : 0;
}

int LayerStrip::current() const
{
    const FigureSpec& figure = m_session.scene().figure;
    return m_session.accepts("apart") ? qRound(10 * figure.apart) + 1
           : stepsShares()            ? figure.step + 1
                                      : m_session.layer();
}

QSize LayerStrip::sizeHint() const
{
    return {(stepsShares() ? 58 : 44) * cells(), 36};
}

void LayerStrip::setPlaying(bool playing)
{
    if (playing == isPlaying() || (playing && !isEnabled()))
        return;
    const bool flies = m_session.accepts("apart");
    playing ? m_player.start(flies ? 25 : 700) : m_player.stop();
    if (playing && flies && m_session.scene().figure.apart == 1)
        m_session.edit([](Scene& scene) { scene.figure.apart = 0; });
    emit playingChanged(playing);
}

QRectF LayerStrip::cell(int index) const
{
    const double pitch = double(width()) / cells();
    return {QPointF(qRound((index - 1) * pitch), 0), QPointF(qRound(index * pitch), height())};
}

void LayerStrip::paintEvent(QPaintEvent*)
{
    if (cells() == 0)
        return;
    const Stage& stage = m_session.stage();
    const int chosen = isEnabled() ? current() : 0;
    Figure figure;
    figure.box(rect(), 6, theme().field);
    if (isEnabled() && (stage.view->info().spansLayers || stepsShares()))
        figure.box(cell(stage.at.firstLayer + 1) | cell(chosen), 6, theme().tint);
    if (isEnabled())
        figure.box(cell(chosen), 6, theme().accent);
    const double pitch = cell(1).width() / (stepsShares() ? 1.6 : 1);
    for (int index = 1; index <= cells(); ++index) {
        const TextStyle style{pitch < 36 ? 13 : 15,
                              index == chosen ? theme().onAccent
                              : isEnabled()   ? theme().text
                                              : theme().edge,
                              index == chosen ? QFont::DemiBold : QFont::Medium};
        if (index == chosen || pitch >= 18 || (index % 2 == 1 && std::abs(index - chosen) > 1))
            figure.text(cell(index).center(),
                        stepsShares() ? QString("%1%").arg(10 * (index - 1)) : QString::number(index), style,
                        Align::Centre);
    }
    QPainter painter(this);
    paintFigure(painter, figure);
}

void LayerStrip::mousePressEvent(QMouseEvent* event)
{
    setPlaying(false);
    m_session.stepLayer(int(event->position().x() * cells() / width()) + 1 - current());
}

} // namespace vitrine
