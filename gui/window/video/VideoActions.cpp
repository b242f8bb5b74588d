#include "gui/window/video/VideoActions.h"

#include "gui/export/Clip.h"
#include "gui/window/state/Sharing.h"
#include "gui/window/video/CameraChoice.h"
#include "gui/window/widgets/Widgets.h"

#include <QDialog>
#include <QFileDialog>
#include <QProgressBar>
#include <QSettings>

namespace vitrine {
namespace {

void askWhereToSaveClip(Session& session, LivePlayer& player, QWidget* window)
{
    player.setPlaying(false);
    const QDir last(QSettings().value("exportFolder", QDir::currentPath()).toString());
    QFileDialog dialog(window, "Save the clip", last.filePath(figureStem(session.exportableScene()) + ".mp4"),
                       "MP4 video (*.mp4)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("mp4");
    if (dialog.exec() != QDialog::Accepted)
        return;
    QSettings().setValue("exportFolder", QFileInfo(dialog.selectedFiles()[0]).path());
    saveClip(session, player, dialog.selectedFiles()[0], window);
}

void chooseCamera(LivePlayer& player, QWidget* window)
{
    auto* menu = new QMenu(window);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addCameraChoices(menu, [&player] { player.restartCamera(); });
    menu->popup(QCursor::pos());
}

} // namespace

void saveClip(Session& session, const LivePlayer& player, const QString& path, QWidget* window)
{
    auto* dialog = new QDialog(window);
    dialog->setObjectName("clipDialog");
    dialog->setWindowTitle("Export the clip");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QLabel* status = makeLabel("Starting…");
    auto* bar = new QProgressBar;
    bar->setTextVisible(false);
    bar->setAccessibleName("Progress");
    bar->setFixedWidth(360);
    QPushButton* cancel = makeButton("Cancel");
    dialog->setLayout(makeColumn({status, bar, holding(makeRow({stretch, cancel}))}, 12, {24, 20, 24, 16}));

    auto* runner = new JobRunner(Priority::Awaited, dialog);
    QObject::connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::finished, runner, &JobRunner::cancel);
    QObject::connect(runner, &JobRunner::failed, &session.messages(), &Messages::report);
    QObject::connect(runner, &JobRunner::failed, dialog, &QDialog::reject);
    QObject::connect(runner, &JobRunner::progressed, dialog, [=](qint64 done, qint64 total) {
        bar->setRange(0, int(total));
        bar->setValue(int(done));
        status->setText("Frame " + countText(done) + " of " + countText(total));
    });
    Scene scene = session.exportableScene();
    scene.sheet.steps = LayerSteps::Off;
    const ClipOptions options{.follows = player.follows(), .pinnedFrame = scene.run.photo.frame};
    runner->start([=, &session, view = session.rendered().view](const Progress& progress) {
        const auto tasks = planOutputs({scene.run.photo.name}, path, inputsOf(scene));
        checkClip(scene, *view, formatOf(path));
        requireWritable(tasks, true); // The dialog that chose the name has asked about it.
        CacheAccess access(session.cache(), progress);
        exportClip(scene, options, tasks[0], access);
        return [=, &session] {
            dialog->accept();
            session.messages().notify("Saved " + path);
        };
    });
    dialog->open();
}

std::vector<ActionSpec> videoActions(Session& session, LivePlayer& player, QWidget* window)
{
    using Needs = ActionSpec::Needs;
    const auto moves = [&session] { return session.scene().run.photo.moves(); };
    const auto isFile = [&session] { return session.scene().run.photo.isVideo(); };
    const auto step = [&player](int frames) { return [&player, frames] { player.seek(player.frame() + frames); }; };
    return {
        {"camera", "Video", "Use the camera", "Ctrl+K", "camera-video", Needs::Nothing,
         [&player] { player.openCamera(); }},
        {"cameras",
         "Video",
         "Choose a camera…",
         {},
         {},
         Needs::Nothing,
         [=, &player] { chooseCamera(player, window); }},
        {"previous frame", "Video", "Previous frame", ",", {}, Needs::Photo, step(-1), {}, isFile},
        {"next frame", "Video", "Next frame", ".", {}, Needs::Photo, step(1), {}, isFile},
        {"keep frame",
         "Video",
         "Keep this frame",
         "K",
         "camera",
         Needs::Photo,
         [&player] { player.keepFrame(); },
         {},
         moves},
        {"follow",
         "Video",
         "The query follows its object",
         {},
         {},
         Needs::Photo,
         [&player] { player.setFollows(!player.follows()); },
         [&player] { return player.follows(); },
         moves},
        {"export clip",
         "Video",
         "Export the clip…",
         {},
         {},
         Needs::Figure,
         [=, &session, &player] { askWhereToSaveClip(session, player, window); },
         {},
         isFile},
    };
}

} // namespace vitrine
