#include "gui/draw/Painter.h"
#include "gui/views/tour/Diagram.h"
#include "gui/views/tour/Step.h"
#include "gui/window/panels/TourControls.h"
#include "gui/window/widgets/Style.h"

#include <QAbstractButton>
#include <QPainter>

namespace vitrine {
namespace {

/// One box of the diagram. It stands for the stops from its own up to the next box's.
struct Station {
    QString view;
    QString number;
    QString label;
    double left = 0; ///< The diagram is 1236 units wide.
    double width = 0;
};

constexpr double diagramWidth = 1236;
constexpr double diagramLevel = 52;
constexpr double stationHeight = 32;

const std::vector<Station>& stations()
{
    static const std::vector<Station> table{
        {"tour-patches", "1", "Patches", 0, 104},
        {"tour-embedding", "2", "Embed", 124, 96},
        {"tour-position", "3", "Position", 240, 104},
        {"tour-norm", "4", "Norm", 392, 88},
        {"tour-attention", "5", "Attention", 500, 120},
        {"tour-join", "", "+", 640, 26},
        {"tour-mlp-norm", "", "Norm", 700, 68},
        {"tour-mlp", "6", "MLP", 788, 80},
        {"tour-narrow", "", "+", 888, 26},
        {"tour-layers", "", "×", 934, 54},
        {"tour-readout", "7", "Read-out", 1018, 104},
        {"tour-classes", "8", "Classes", 1142, 94},
    };
    return table;
}

/// Some models have stops of their own before the box's usual one.
QString firstStopOf(const Station& station, const LoadedModel& model)
{
    int index = tour::stopIndex(station.view);
    while (index > 0 && tour::stops()[index - 1].unsuitable && tour::stops()[index - 1].suits(model))
        --index;
    return tour::stops()[index].name;
}

class StationButton : public QAbstractButton {
public:
    enum class State { Done, Current, Ahead };

    StationButton(const Station& station, QWidget* parent) : QAbstractButton(parent), m_number(station.number)
    {
        setObjectName(station.view);
        setFocusPolicy(Qt::TabFocus);
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
    }

    void follow(const QString& label, State state)
    {
        setText(label);
        m_state = state;
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        const Theme& colours = theme();
        const bool isCurrent = m_state == State::Current;
        const bool isRound = text() == "+";
        const QRectF box = rect().adjusted(3, 3, -3, -3);
        const double radius = isRound ? box.height() / 2 : 6;
        Figure figure;
        figure.box(box, radius,
                   isCurrent                ? colours.accent
                   : m_state == State::Done ? colours.tint
                                            : colours.panel,
                   underMouse()              ? colours.accent
                   : m_state == State::Ahead ? colours.edge
                                             : QColor());
        if (hasFocus())
            figure.box(rect(), radius + 3, {}, colours.accent, 2);

        const TextStyle label{isRound ? 16 : 14, isCurrent ? colours.onAccent : colours.text,
                              isCurrent ? QFont::DemiBold : QFont::Medium};
        const TextStyle number{14,
                               isCurrent                ? colours.onAccent
                               : m_state == State::Done ? colours.accent
                                                        : colours.muted,
                               QFont::DemiBold};
        const double indent = m_number.isEmpty() ? 0 : textWidth(m_number, number) + 6;
        const double x = std::max(box.left() + 3, box.center().x() - (indent + textWidth(text(), label)) / 2);
        figure.text({x, box.center().y()}, m_number, number);
        figure.text({x + indent, box.center().y() - (isRound ? 1 : 0)}, text(), label, Align::Left,
                    box.right() - x - indent);
        QPainter painter(this);
        paintFigure(painter, figure);
    }

private:
    QString m_number;
    State m_state = State::Ahead;
};

class TourBar : public QWidget {
public:
    explicit TourBar(Session& session) : m_session(session), m_whole(new StationButton({"architecture"}, this))
    {
        setObjectName("tourBar");
        setAccessibleName("The model's diagram");
        setFixedHeight(96);
        connect(m_whole, &QAbstractButton::clicked, this, [&] { session.setView(architectureView().name()); });
        for (const Station& station : stations()) {
            m_buttons.push_back(new StationButton(station, this));
            connect(m_buttons.back(), &QAbstractButton::clicked, this,
                    [&] { session.setView(firstStopOf(station, *session.rendered().run->model)); });
        }
        connect(&session, &Session::renderedChanged, this, &TourBar::refresh);
        hide();
    }

protected:
    void resizeEvent(QResizeEvent*) override
    {
        m_whole->setGeometry(int(across(diagramWidth)) - 107, 4, 110, 29);
        for (std::size_t i = 0; i < m_buttons.size(); ++i)
            m_buttons[i]->setGeometry(boxOf(i).toRect().adjusted(-3, -3, 3, 3));
    }

    void paintEvent(QPaintEvent*) override
    {
        const RenderedFigure& rendered = m_session.rendered();
        const Theme& colours = theme();
        Figure figure;
        figure.box(rect(), 0, colours.panel);
        figure.line({0, height() - 0.5}, {double(width()), height() - 0.5}, colours.line);
        figure.box(QRectF(QPointF(across(360), 9), QPointF(across(1000), 86)).toRect(), 10, colours.stage,
                   colours.line);
        const TextStyle heading{13, colours.muted, QFont::Medium};
        figure.text({across(0), 22}, "Input", heading);
        figure.text({across(stations()[10].left), 22}, "Output", heading);
        const int layers = rendered.run ? rendered.run->shape().layers : 0;
        figure.text({across(374), 22},
                    m_session.accepts(setting::layer)
                        ? QString("Encoder, layer %1 of %2").arg(rendered.at.layer + 1).arg(layers)
                        : "Encoder, " + countText(layers, "layer", "layers"),
                    heading);

        const double y = diagramLevel;
        for (std::size_t i = 1; i < stations().size(); ++i)
            tour::drawArrow(figure, QList<QPointF>{{boxOf(i - 1).right(), y}, {boxOf(i).left(), y}}, colours.edge);
        // The residuals leave before each norm, and return at each plus.
        for (const auto& [norm, plus] : {std::pair(3, 5), std::pair(6, 8)}) {
            const double from = across(stations()[norm].left - 18);
            const double to = boxOf(plus).center().x();
            QPainterPath round({from, y});
            round.lineTo(from, y + 18);
            round.quadTo(from, y + 24, from + 6, y + 24);
            round.lineTo(to - 6, y + 24);
            round.quadTo(to, y + 24, to, y + 18);
            round.lineTo(to, y);
            round.addEllipse({from, y}, 1.5, 1.5);
            figure.add(Shape{round, {}, colours.edge, 1.5});
        }
        QPainter painter(this);
        paintFigure(painter, figure);
    }

private:
    double across(double x) const
    {
        const double span = std::min(width() - 44.0, 1.25 * diagramWidth);
        return std::round((width() - span) / 2 + 2 + x * span / diagramWidth);
    }

    QRectF boxOf(std::size_t index) const
    {
        const Station& station = stations()[index];
        QRectF box(QPointF(across(station.left), diagramLevel - stationHeight / 2),
                   QPointF(across(station.left + station.width), diagramLevel + stationHeight / 2));
        return station.label == "+" ? QRectF(box.center() - QPointF(13, 13), QSizeF(26, 26)) : box;
    }

    void refresh()
    {
        const RenderedFigure& rendered = m_session.rendered();
        setVisible(rendered.run && rendered.view->info().page == Page::Tour &&
                   rendered.view->suitsDesignOf(*rendered.run->model));
        if (isHidden())
            return;
        using enum StationButton::State;
        const int current = tour::stopIndex(rendered.view->name());
        m_whole->follow("Whole model", current < 0 ? Current : Done);
        const ModelShape& shape = rendered.run->shape();
        const LoadedModel& model = *rendered.run->model;
        const auto startOf = [&](const Station& station) { return tour::stopIndex(firstStopOf(station, model)); };
        for (std::size_t i = 0; i < m_buttons.size(); ++i) {
            const Station& station = stations()[i];
            const bool isLast = i + 1 == m_buttons.size();
            const QString label = station.label == "×"              ? QString("× %1").arg(shape.layers)
                                  : i == 0 && shape.hasStem         ? "CNN"
                                  : isLast && shape.classes == 0    ? "End"
                                  : isLast && model.words           ? "Words"
                                  : isLast && rendered.run->isRaw() ? "Outputs"
                                                                    : station.label;
            m_buttons[i]->follow(label, current < startOf(station)                       ? Ahead
                                        : isLast || current < startOf(stations()[i + 1]) ? Current
                                                                                         : Done);
            const QString title = tour::Script(firstStopOf(station, model), *rendered.run, rendered.at)["title"];
            m_buttons[i]->setAccessibleName(title);
            m_buttons[i]->setToolTip(title);
        }
        update();
    }

    Session& m_session;
    StationButton* m_whole;
    std::vector<StationButton*> m_buttons;
};

} // namespace

QWidget* makeTourBar(Session& session)
{
    return new TourBar(session);
}

} // namespace vitrine
