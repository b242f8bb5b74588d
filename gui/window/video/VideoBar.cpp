#include "gui/window/video/VideoBar.h"

#include "gui/engine/models/ModelSource.h"
#include "gui/window/shell/Canvas.h"
#include "gui/window/video/Timeline.h"
#include "gui/window/widgets/Style.h"
#include "gui/window/widgets/Widgets.h"

namespace vitrine {
namespace {

/// Frames a second, below which movement looks like a row of stills.
constexpr double lowFrameRate = 8;

QString minutesText(double seconds)
{
    return QString("%1:%2").arg(int(seconds) / 60).arg(int(seconds) % 60, 2, 10, QChar('0'));
}

void fillFasterChoices(QMenu* menu, Session& session)
{
    const auto run = session.rendered().run;
    if (!run)
        return;
    const ModelShape& shape = run->shape();
    const auto offer = [&](const QString& text, Size size) {
        addChoice(menu, text, session.scene().run.inputSize.size == size,
                  [=, &session] { session.edit([&](Scene& scene) { scene.run.inputSize.size = size; }); });
    };
    offer("The model's own input size", {});
    for (const int patches : {16, 12, 10, 8, 6})
        if (const int side = patches * shape.tileSize(); side < shape.inputSize.width)
            offer(QString("Input of %1 × %1: %2 × %2 patches").arg(side).arg(patches), {side, side});
    menu->addSeparator();
    // Taught classes belong to their model.
    for (const CatalogEntry& entry : catalog())
        if (!run->model->checkpoint && 2e6 * entry.megabytes < double(run->model->bytes()))
            QObject::connect(menu->addAction("A smaller model: " + menuText(entry.title)), &QAction::triggered,
                             &session, [&] { session.setModel(entry.name); });
}

QString playbackText(const LivePlayer& player)
{
    const double rate = player.framesPerSecond();
    if (!player.isPlaying())
        return player.video() ? "frame " + countText(player.frame()) : "paused";
    return rate > 0 ? QString("%1 frames/s, smoothed").arg(rate, 0, 'f', rate < 10 ? 1 : 0) : "starting…";
}

} // namespace

QWidget* makeVideoBar(Session& session, LivePlayer& player, const Actions& actions)
{
    QPushButton* play = makeActionButton(actions["play"], "round");
    play->setIconSize({20, 20});
    QLabel* place = makeLabel({}, 14, QFont::Medium);
    QLabel* state = makeLabel({}, 13, QFont::Normal, "muted");
    state->setObjectName("frameRate");
    state->setToolTip("While it plays, the predictions and a map's colour scale are smoothed. Pause for exact ones.");
    QWidget* facts = holding(makeColumn({stretch, place, state, stretch}, 0));
    facts->setFixedWidth(156);
    auto* timeline = new Timeline(session, player);
    QLabel* note = makeLabel("Nothing is recorded unless you keep a frame.", 13, QFont::Normal, "muted");
    note->setMinimumWidth(1);
    auto* faster = new DropButton("link", [&session](QMenu* menu) { fillFasterChoices(menu, session); });
    faster->setLabel("Faster");
    faster->setToolTip("A smaller input or model gives more frames a second");
    QSizePolicy keepsRoom = faster->sizePolicy();
    keepsRoom.setRetainSizeWhenHidden(true); // The timeline must not move under the pointer.
    faster->setSizePolicy(keepsRoom);
    QPushButton* more = makeButton({}, "tool", "three-dots");
    more->setAccessibleName("More for video");
    more->setToolTip(more->accessibleName());
    more->setMenu(new QMenu(more));
    more->menu()->addActions({actions["follow"], actions["export clip"], actions["cameras"]});

    auto* bar = new QFrame;
    bar->setObjectName("bar");
    bar->setFixedHeight(68);
    QHBoxLayout* row = makeRow({play, facts, timeline, note, faster,
                                holding(makeRow({makeActionButton(actions["keep frame"], "tool"), more}, 4))},
                               12, {24, 0, 20, 0});
    row->setStretchFactor(timeline, 1);
    row->setStretchFactor(note, 1);
    bar->setLayout(row);
    faster->hide();

    auto refresh = [=, &session, &player, shownIcon = QString()]() mutable {
        const VideoFile* video = player.video();
        const bool isFile = session.scene().run.photo.isVideo();
        if (const QString name = player.isPlaying() ? "pause-fill" : "play-fill";
            std::exchange(shownIcon, name) != name)
            play->setIcon(icon(name, &Theme::text));
        place->setText(video    ? minutesText(video->secondsAt(player.frame())) + " / " + minutesText(video->seconds())
                       : isFile ? QString()
                       : player.isCameraOn() ? "Camera on"
                                             : "Camera off");
        state->setText(playbackText(player));
        note->setVisible(!isFile);
        timeline->setVisible(isFile);
        if (const double rate = player.framesPerSecond(); rate > 0)
            faster->setVisible(session.rendered().run &&
                               (rate < lowFrameRate || session.scene().run.inputSize.size != Size()));
    };
    QObject::connect(&player, &LivePlayer::changed, bar, refresh);
    refresh();
    return bar;
}

void addCameraSign(Canvas& canvas, LivePlayer& player)
{
    QLabel* sign = makeLabel("Camera on", 13, QFont::DemiBold);
    sign->setObjectName("cameraSign");
    sign->setAttribute(Qt::WA_TransparentForMouseEvents);
    canvas.setLayout(makeColumn({stretch, sign}, 0, {12, 0, 0, 10}));
    canvas.layout()->setAlignment(sign, Qt::AlignLeft);
    sign->hide();
    QObject::connect(&player, &LivePlayer::changed, sign, [=, &player] { sign->setVisible(player.isCameraOn()); });
    QObject::connect(&canvas, &Canvas::slideChanged, &player, [&] { player.setCovered(canvas.isBlack()); });
}

} // namespace vitrine
