#include "gui/window/presenting/PresenterBar.h"

#include "gui/draw/Type.h"
#include "gui/window/widgets/Widgets.h"

#include <QTime>

namespace vitrine {
namespace {

QPushButton* makeControlButton(Presentation& presentation, const QString& id, const char* kind = "tool")
{
    const Presentation::Control& control = presentation.control(id);
    QPushButton* button = makeButton({}, kind, control.icon);
    button->setAccessibleName(control.text);
    button->setToolTip(control.text + "  (" + control.keys.section(';', 0, 0) + ')');
    button->setCheckable(bool(control.isOn));
    const auto refresh = [=, &control] { button->setChecked(control.isOn && control.isOn()); };
    QObject::connect(button, &QPushButton::clicked, &presentation, [=, &control] {
        control.run();
        refresh();
    });
    QObject::connect(&presentation, &Presentation::controlsChanged, button, refresh);
    refresh();
    return button;
}

QWidget* makeControlButtons(Presentation& presentation, const QStringList& ids)
{
    QList<QWidget*> buttons;
    for (const QString& id : ids)
        buttons << makeControlButton(presentation, id);
    return holding(makeRow(buttons, 2));
}

QWidget* makeSlideStepper(Presentation& presentation, const LessonEditor& editor, const char* tone)
{
    QLabel* place = makeLabel({}, 15, QFont::Medium, tone);
    place->setAlignment(Qt::AlignCenter);
    place->setMinimumWidth(56);
    const auto refresh = [=, &editor] {
        place->setText(QString("%1 / %2").arg(editor.current() + 1).arg(editor.count()));
    };
    QObject::connect(&editor, &LessonEditor::changed, place, refresh);
    refresh();
    return holding(
        makeRow({makeControlButton(presentation, "previous"), place, makeControlButton(presentation, "next")}, 0));
}

/// It shows only while the slide has been changed, and keeps its room so that nothing moves when it appears.
QWidget* makeBackButton(Presentation& presentation)
{
    QPushButton* back = makeControlButton(presentation, "back");
    QSizePolicy keepsRoom = back->sizePolicy();
    keepsRoom.setRetainSizeWhenHidden(true);
    back->setSizePolicy(keepsRoom);
    QObject::connect(back, &QPushButton::toggled, back, &QWidget::setVisible);
    if (!back->isChecked())
        back->hide();
    return back;
}

QWidget* makeTalkClocks(Presentation& presentation)
{
    QLabel* elapsed = makeLabel({}, 24, QFont::DemiBold);
    elapsed->setObjectName("elapsed");
    elapsed->setAccessibleName("Time since the start");
    elapsed->setToolTip("Time since the start. T restarts it.");
    elapsed->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    elapsed->setMinimumWidth(qRound(textWidth("0:00:00", {24, {}, QFont::DemiBold})) + 2);
    QLabel* now = makeLabel({}, 15, QFont::Medium, "muted");
    now->setAccessibleName("Time of day");
    QWidget* clocks = holding(makeRow({elapsed, now}, 14));
    const auto refresh = [=, &presentation] {
        const qint64 seconds = presentation.elapsedSeconds();
        elapsed->setText(QTime(0, 0).addSecs(int(seconds)).toString(seconds < 3600 ? "m:ss" : "h:mm:ss"));
        now->setText(QTime::currentTime().toString("HH:mm"));
    };
    auto* timer = new QTimer(clocks);
    timer->setInterval(250);
    QObject::connect(timer, &QTimer::timeout, clocks, refresh);
    const auto follow = [=, &presentation] {
        presentation.hasPresenterView() ? timer->start() : timer->stop();
        refresh();
    };
    QObject::connect(&presentation, &Presentation::changed, clocks, follow);
    follow();
    return clocks;
}

} // namespace

QWidget* makeSlideControls(Presentation& presentation, const LessonEditor& editor)
{
    return holding(makeRow({makeBackButton(presentation), makeSlideStepper(presentation, editor, "muted"),
                            makeControlButtons(presentation, {"laser", "pen", "end"})},
                           0));
}

QWidget* makePresenterBar(Presentation& presentation, const LessonEditor& editor, QWidget* figureTools)
{
    figureTools->setMinimumWidth(1); // On a small screen these give way, and the window stays within it.
    auto* bar = new QFrame;
    bar->setObjectName("topBar");
    bar->setFixedHeight(52);
    bar->setLayout(makeRow(
        {holding(makeRow({makeSlideStepper(presentation, editor, ""), makeBackButton(presentation)}, 2)), figureTools,
         stretch, makeTalkClocks(presentation), stretch, makeControlButtons(presentation, {"laser", "pen", "erase"}),
         makeControlButtons(presentation, {"hide", "simple", "black"}),
         makeControlButtons(presentation, {"notes", "swap", "end"})},
        18, {16, 0, 16, 1}));
    return bar;
}

} // namespace vitrine
