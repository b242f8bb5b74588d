#include "gui/window/panels/ExperimentPanel.h"

#include "gui/draw/PhotoFrame.h"
#include "gui/engine/folder/Evidence.h"
#include "gui/views/experiment/ReconstructionView.h"
#include "gui/window/panels/Controls.h"
#include "gui/window/widgets/Widgets.h"

namespace vitrine {
namespace {

constexpr int experimentLabelWidth = 76;
constexpr int distortionLabelWidth = 104;

template <typename T>
void toggleIn(std::vector<T>& list, const T& value)
{
    if (std::erase(list, value) == 0)
        list.push_back(value);
}

/// The middle half of the grid's rows and columns, or everything else.
std::vector<Patch> middleOf(Grid grid, bool inside)
{
    std::vector<Patch> patches;
    for (int i = 0; i < grid.count(); ++i) {
        const Patch patch = grid.patch(i);
        const Grid middle{grid.rows - grid.rows / 4 * 2, grid.columns - grid.columns / 4 * 2};
        if (middle.contains({patch.row - grid.rows / 4, patch.column - grid.columns / 4}) == inside)
            patches.push_back(patch);
    }
    return patches;
}

void fillExamples(QMenu* menu, Session& session)
{
    const Run& run = *session.rendered().run;
    const Grid grid = run.geometry.grid();
    const int middle = run.shape().layers / 2;
    const auto add = [&](const QString& title, const Experiments& experiments, const QString& joined = {},
                         const Distortions& distortions = {}) {
        QObject::connect(menu->addAction(title), &QAction::triggered, &session, [=, &session] {
            session.edit([&](Scene& scene) {
                if (!showsFolder(scene.figure))
                    scene.figure.view = experimentView().name();
                if (distortions.any()) // The slider then follows the distortion in force.
                    scene.figure.varied.reset();
                scene.run.setExperiments(
                    {.experiments = experiments, .distortions = distortions, .joinedPhoto = {joined}});
            });
        });
    };
    add("Paint out the middle", {.masked = middleOf(grid, true)});
    add("Keep only the middle", {.masked = middleOf(grid, false)});
    add("Shuffle the patches", {.shuffleSeed = 1});
    add("Shuffle blocks of 2 × 2", {.shuffleSeed = 1, .shuffleBlock = std::min({2, grid.rows, grid.columns})});
    const auto distort = [&](const QString& title, Distortion kind, double strength) {
        Distortions distortions;
        distortions[kind] = strength;
        add(title, {}, {}, distortions);
    };
    distort("Turn it upside down", Distortion::Rotate, 180);
    if (!lacksProbabilities(*run.model))
        distort("Take an adversarial step", Distortion::Adversarial, 1);
    if (run.shape().hasAttention()) {
        add("Remove the positions", {.noPositions = true});
        add("Remove the positions, and shuffle", {.shuffleSeed = 1, .noPositions = true});
        add("Skip the first layer", {.skippedLayers = {0}});
        add("Skip a middle layer", {.skippedLayers = {middle}});
        add("Mute one head", {.mutedHeads = {{middle, 0}}});
    }
    const auto other = std::ranges::find_if(session.photos().all(),
                                            [&](const OpenPhoto& photo) { return photo.path != run.spec.photo.name; });
    add("Join a second photo", {},
        other != session.photos().all().end()    ? other->path
        : run.spec.photo.name == "sample:camera" ? "sample:coffee"
                                                 : "sample:camera");
}

/// A row whose menu ticks entries on and off, and whose button says what is ticked.
QWidget* makeTickRow(Session& session, const QString& label, const std::function<QString(const RunSpec&)>& text,
                     const std::function<void(QMenu*)>& fill)
{
    auto* button = new DropButton("drop", fill);
    button->setObjectName(label);
    const auto follow = [=, &session] { button->setLabel(text(session.scene().run)); };
    follow();
    QObject::connect(&session, &Session::sceneChanged, button, follow);
    return makeLabelledRow(label, button, experimentLabelWidth);
}

QWidget* makeSkipRow(Session& session)
{
    const auto text = [](const RunSpec& run) {
        QStringList layers;
        for (const int layer : run.experiments.skippedLayers)
            layers << QString::number(layer + 1);
        return layers.isEmpty() ? "No layer" : (layers.size() == 1 ? "Layer " : "Layers ") + layers.join(", ");
    };
    return makeTickRow(session, "Skip", text, [&session](QMenu* menu) {
        for (int layer = 0; layer < session.rendered().run->shape().layers; ++layer)
            addChoice(menu, QString("Layer %1").arg(layer + 1), session.scene().run.experiments.skips(layer),
                      [=, &session] {
                          session.edit([&](Scene& scene) { toggleIn(scene.run.experiments.skippedLayers, layer); });
                      });
    });
}

QWidget* makeMuteRow(Session& session)
{
    const auto text = [](const RunSpec& run) {
        QStringList heads;
        for (const HeadId id : run.experiments.mutedHeads)
            heads << QString("L%1 H%2").arg(id.layer + 1).arg(id.head + 1);
        for (const UnitId id : run.experiments.mutedUnits)
            heads << QString("L%1 unit %2").arg(id.layer + 1).arg(id.unit + 1);
        return heads.isEmpty() ? "No head" : heads.join(", ");
    };
    return makeTickRow(session, "Mute", text, [&session](QMenu* menu) {
        qDeleteAll(menu->findChildren<QMenu*>());
        for (const UnitId id : session.scene().run.experiments.mutedUnits)
            addChoice(menu, QString("Layer %1, unit %2").arg(id.layer + 1).arg(id.unit + 1), true, [=, &session] {
                session.edit([&](Scene& scene) { std::erase(scene.run.experiments.mutedUnits, id); });
            });
        const ModelShape& shape = session.rendered().run->shape();
        for (int layer = 0; layer < shape.layers && shape.hasAttention(); ++layer) {
            QMenu* heads = menu->addMenu(QString("Layer %1").arg(layer + 1));
            for (HeadId id{layer, 0}; id.head < shape.stageOf(layer).heads; ++id.head)
                addChoice(heads, QString("Head %1").arg(id.head + 1),
                          std::ranges::count(session.scene().run.experiments.mutedHeads, id) > 0, [=, &session] {
                              session.edit([&](Scene& scene) { toggleIn(scene.run.experiments.mutedHeads, id); });
                          });
        }
    });
}

QWidget* makeJoinRow(Session& session)
{
    const auto text = [](const RunSpec& run) {
        return run.joinedPhoto.isEmpty() ? "No photo" : photoTitle(run.joinedPhoto.name);
    };
    return makeTickRow(session, "Join", text, [&session](QMenu* menu) {
        QStringList paths{QString()};
        paths += session.photos().paths();
        for (const Sample& sample : samples())
            paths << sample.path();
        paths.removeDuplicates();
        paths.removeAll(session.scene().run.photo.name);
        for (const QString& path : paths)
            addChoice(menu, path.isEmpty() ? "No photo" : menuText(photoTitle(path)),
                      path == session.scene().run.joinedPhoto.name,
                      [=, &session] { session.edit([&](Scene& scene) { scene.run.joinedPhoto = {path}; }); });
    });
}

/// Turns the mask into a pasted region: the box around it.
void pastePainted(RunSpec& run, const InputGeometry& geometry)
{
    const PhotoFrame shares{{0, 0, 1, 1}, geometry};
    QRectF box;
    for (const Patch patch : std::exchange(run.experiments.masked, {}))
        box |= shares.patchRect(patch);
    if (box &= shares.rect; box.width() > 0.001 && box.height() > 0.001)
        run.setPaste(run.photo, box);
}

QWidget* makePasteRow(Session& session)
{
    const auto text = [](const RunSpec& run) {
        return run.pastedPhoto.isEmpty() ? "Nothing" : "From " + photoTitle(run.pastedPhoto.name);
    };
    return makeTickRow(session, "Paste", text, [&session](QMenu* menu) {
        const RunSpec& run = session.scene().run;
        addChoice(menu, "Nothing", run.pastedPhoto.isEmpty(),
                  [&session] { session.edit([](Scene& scene) { scene.run.setPaste({}, RunSpec().pastedRegion); }); });
        const bool isPainted = !run.experiments.masked.empty() && run.joinedPhoto.isEmpty();
        addChoice(menu, isPainted ? "What is painted on this photo" : "Paint a region of the photo to paste it", false,
                  [&session] {
                      session.edit([&](Scene& scene) { pastePainted(scene.run, session.rendered().run->geometry); });
                  })
            ->setEnabled(isPainted);
    });
}

QWidget* makeShuffleRows(Session& session)
{
    const Experiments& now = session.scene().run.experiments;
    const Control shuffle{"Shuffle",
                          Control::Kind::Segments,
                          {"Off", "1×1", "2×2", "4×4"},
                          [&now] {
                              return now.shuffleSeed ? int(QList{0, 1, 2, 4}.indexOf(now.shuffleBlock)) : 0;
                          },
                          [](Scene& scene, int index) {
                              Experiments& experiments = scene.run.experiments;
                              experiments.shuffleSeed =
                                  index == 0 ? std::nullopt : std::optional(experiments.shuffleSeed.value_or(1));
                              experiments.shuffleBlock = index == 3 ? 4 : std::max(1, index);
                          }};
    QLabel* seed = makeLabel({});
    QPushButton* next = makeButton("Next seed");
    QObject::connect(next, &QPushButton::clicked, &session, [&session] {
        session.edit([](Scene& scene) {
            scene.run.experiments.shuffleSeed = scene.run.experiments.shuffleSeed.value_or(0) + 1;
        });
    });
    const auto follow = [=, &now] {
        seed->setText(now.shuffleSeed ? QString::number(*now.shuffleSeed) : "none");
        next->setEnabled(now.shuffleSeed.has_value());
    };
    follow();
    QObject::connect(&session, &Session::sceneChanged, seed, follow);
    return holding(makeColumn({makeControlRow(session, shuffle, experimentLabelWidth),
                               makeLabelledRow("Seed", holding(makeRow({seed, stretch, next})), experimentLabelWidth)},
                              6));
}

/// A menu of the distortions, which stands as the label of the chosen one's slider.
QWidget* makeDistortionRow(Session& session)
{
    const Scene& now = session.scene();
    const auto chosen = [&now] { return variedDistortion(now.figure, now.run); };
    auto* kinds = new DropButton("quiet", [=, &session](QMenu* menu) {
        const LoadedModel& model = *session.rendered().run->model;
        for (const Distortion kind : allDistortions) {
            const double strength = session.scene().run.distortions[kind];
            addChoice(menu, infoOf(kind).label + (strength != 0 ? '\t' + infoOf(kind).strengthText(strength) : ""),
                      kind == chosen(),
                      [=, &session] { session.edit([&](Scene& scene) { scene.figure.varied = kind; }); })
                ->setEnabled(kind != Distortion::Adversarial || !lacksProbabilities(model));
        }
    });
    kinds->setObjectName("distortion");
    kinds->setFixedWidth(distortionLabelWidth);
    const auto follow = [=] { kinds->setLabel(infoOf(chosen()).label); };
    follow();
    QObject::connect(&session, &Session::sceneChanged, kinds, follow);

    const Control strength{
        "Strength",
        Control::Kind::Percent,
        {},
        [=, &now] { return qRound(100 * now.run.distortions[chosen()] / infoOf(chosen()).strongest); },
        [=](Scene& scene, int percent) {
            const double value = percent * infoOf(chosen()).strongest / 100;
            scene.figure.varied = chosen();
            scene.run.distortions[chosen()] = chosen() <= Distortion::Rotate ? std::round(value) : value;
        },
        [=, &now] { return infoOf(chosen()).strengthText(now.run.distortions[chosen()]); }};
    return holding(makeRow({kinds, makeControlRow(session, strength, 0)}, 4));
}

/// Which patches the reconstruction hides at random.
QWidget* makeHideRows(Session& session)
{
    const Scene& now = session.scene();
    const Control share{"Hide",
                        Control::Kind::Percent,
                        {},
                        [&now] { return qRound(100 * hiddenShareOf(now.run, now.figure)); },
                        [](Scene& scene, int percent) { scene.figure.hiddenShare = percent / 100.0; }};
    QLabel* seed = makeLabel({});
    QPushButton* next = makeButton("Other patches");
    QObject::connect(next, &QPushButton::clicked, &session, [&session] {
        session.edit([](Scene& scene) { scene.figure.hiddenSeed = scene.figure.hiddenSeed % 1'000'000'000 + 1; });
    });
    const auto follow = [=, &now] {
        seed->setText(QString::number(now.figure.hiddenSeed));
        next->setEnabled(share.get() > 0);
    };
    follow();
    QObject::connect(&session, &Session::sceneChanged, seed, follow);
    return holding(makeColumn({makeControlRow(session, share, experimentLabelWidth),
                               makeLabelledRow("Seed", holding(makeRow({seed, stretch, next})), experimentLabelWidth)},
                              6));
}

} // namespace

QWidget* makeExperimentPanel(Session& session, ExperimentEditor& editor)
{
    auto* examples = new DropButton("drop", [&session](QMenu* menu) { fillExamples(menu, session); });
    examples->setObjectName("examples");
    examples->setLabel("Try an example…");
    auto* mode = new Segments({"Out", "Keep only"}, [&editor](int keeps) { editor.setKeepsPainted(keeps == 1); });
    mode->setToolTip("Drag over a photo to paint. Hold Shift to take the paint off.");
    auto* brush = new Segments({"1×1", "3×3", "5×5"}, [&editor](int index) { editor.setBrush(2 * index + 1); });
    const Control positions{"Positions",
                            Control::Kind::Segments,
                            {"Kept", "Removed"},
                            [&session] { return int(session.scene().run.experiments.noPositions); },
                            [](Scene& scene, int removed) { scene.run.experiments.noPositions = removed == 1; }};

    QPushButton* undo = makeButton("Undo");
    QPushButton* redo = makeButton("Redo");
    QPushButton* reset = makeButton("Reset");
    QObject::connect(undo, &QPushButton::clicked, &editor.history(), &QUndoStack::undo);
    QObject::connect(redo, &QPushButton::clicked, &editor.history(), &QUndoStack::redo);
    QObject::connect(reset, &QPushButton::clicked, &editor, &ExperimentEditor::reset);
    const auto follow = [=, &editor, &session] {
        mode->setCurrent(int(editor.keepsPainted()));
        brush->setCurrent(editor.brush() / 2);
        undo->setEnabled(editor.history().canUndo());
        redo->setEnabled(editor.history().canRedo());
        reset->setEnabled(session.scene().run.isExperiment());
    };
    follow();
    QObject::connect(&editor, &ExperimentEditor::changed, mode, follow);

    QWidget* hide = makeHideRows(session);
    QWidget* shuffle = makeShuffleRows(session);
    QWidget* join = makeJoinRow(session);
    QWidget* paste = makePasteRow(session);
    QWidget* positionsRow = makeControlRow(session, positions, experimentLabelWidth);
    QWidget* skip = makeSkipRow(session);
    QWidget* mute = makeMuteRow(session);
    QWidget* distortion = makeDistortionRow(session);
    hide->hide();
    paste->hide();
    QObject::connect(&session, &Session::renderedChanged, hide, [=, &session] {
        // The panel has room for one of these two, and pasting suits a folder.
        const bool pastes = session.rendered().folder || !session.scene().run.pastedPhoto.isEmpty();
        (pastes ? join : paste)->hide();
        (pastes ? paste : join)->show();
        const bool hides = session.rendered().view && session.rendered().view->accepts(setting::hiddenShare);
        examples->setVisible(!hides);
        shuffle->setVisible(!hides);
        hide->setVisible(hides);
        distortion->setVisible(!hides);
        const bool attends = !session.rendered().run || session.rendered().run->shape().hasAttention();
        positionsRow->setVisible(attends);
        skip->setVisible(attends);
        mute->setVisible(attends || !session.scene().run.experiments.mutedUnits.empty());
    });

    return holding(makeColumn({examples, hide, distortion, makeLabelledRow("Paint", mode, experimentLabelWidth),
                               makeLabelledRow("Brush", brush, experimentLabelWidth), shuffle, positionsRow, skip, mute,
                               join, paste, holding(makeRow({undo, redo, reset}))},
                              6));
}

} // namespace vitrine
