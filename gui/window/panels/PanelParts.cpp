#include "gui/window/panels/PanelParts.h"

#include "gui/draw/Painter.h"
#include "gui/window/widgets/Style.h"
#include "gui/window/widgets/Widgets.h"

#include <QEvent>
#include <QPainter>
#include <QScrollBar>

namespace vitrine {

PaintedPanel::PaintedPanel(const Session& session, Draw draw) : m_draw(std::move(draw))
{
    connect(&session, &Session::renderedChanged, this, &PaintedPanel::refresh);
    refresh();
}

void PaintedPanel::mousePressEvent(QMouseEvent* event)
{
    if (onPress)
        onPress(*event);
}

void PaintedPanel::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintFigure(painter, m_figure);
}

void PaintedPanel::refresh()
{
    Figure figure;
    const int height = qRound(m_draw(figure, std::min(width(), sizeHint().width())));
    const QString words = figure.words();
    // Most new figures leave this panel as it was.
    if (words == accessibleDescription() && m_theme == &theme() && m_width == width())
        return;
    setAccessibleDescription(words);
    m_figure = std::move(figure);
    m_theme = &theme();
    m_width = width();
    m_height = height;
    setFixedHeight(height);
    update();
}

Shrinkable::Shrinkable(QWidget* content, int least) : m_least(least)
{
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    verticalScrollBar()->setFocusPolicy(Qt::TabFocus);
    verticalScrollBar()->setAccessibleName("Scroll the text");
}

bool Shrinkable::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        updateGeometry();
    return QScrollArea::eventFilter(watched, event);
}

QWidget* makeSection(const QList<QWidget*>& widgets)
{
    return holding(makeColumn(widgets, 6, {panelMargin, 12, panelMargin - 1, 16}));
}

} // namespace vitrine
