#include "gui/window/training/Training.h"

#include "gui/engine/models/ModelSearch.h"
#include "gui/engine/training/TrainedModel.h"
#include "gui/scene/Text.h"
#include "gui/window/training/TrainingWindow.h"

#include <QDir>

namespace vitrine {

Training::Training(Session& session, QWidget* window) : m_session(session), m_window(window)
{
    connect(&m_search, &JobRunner::failed, &session.messages(), &Messages::report);
}

bool Training::isTraining() const
{
    return m_run && m_run->isTraining();
}

void Training::start(const TrainingPlan& plan)
{
    delete m_run;
    m_run = new TrainingWindow(m_session, plan, m_window);
    m_base = plan.fromScratch ? QString() : plan.base.model;
    m_trainedAt = plan.base.inputSize;
    connect(m_run, &TrainingWindow::modelChosen, this, &Training::showModel);
    showRun();
}

bool Training::mayQuit()
{
    return !m_run || m_run->mayQuit();
}

void Training::showRun()
{
    if (!m_run) {
        m_session.messages().notify("No model is training. Start one with “Watch a ViT learn”");
        return;
    }
    m_run->show();
    m_run->activateWindow();
}

void Training::showModel(const QString& model, const QString& photo, bool besideItsBase)
{
    // A fine-tuned model is compared on the photo that is open. A small one knows only pictures like its own.
    const bool keepsPhoto =
        photo.isEmpty() || (besideItsBase && !m_base.isEmpty() && !m_session.photos().all().empty());
    if (!besideItsBase)
        m_session.setPage(Page::Model);
    else if (!pageInfo(m_session.page()).hasPredictions)
        m_session.setPage(Page::Overview);
    m_session.setModel(model);
    if (!keepsPhoto)
        m_session.addPhoto({photo}); // The photo's thumbnail comes with its figure.
    m_session.edit([&](Scene& scene) {
        scene.run.photo.name = keepsPhoto ? scene.run.photo.name : photo;
        scene.run.inputSize = {};
        scene.run.snapshot = lastSnapshot;
        scene.compareModel.clear();
        scene.comparePhoto = {};
        if (!besideItsBase)
            scene.figure.view = trainingView().name();
    });
    m_snapshotBefore.reset();
    if (besideItsBase)
        compareWithBase(model, m_base, m_trainedAt);
    m_window->activateWindow();
}

const TrainedModel* Training::trainedOnScreen() const
{
    const auto& run = m_session.rendered().run;
    // Taught classes belong to the finished weights alone.
    return run && run->spec.model == m_session.scene().run.model && run->spec.classes.isEmpty()
               ? run->model->trained.get()
               : nullptr;
}

void Training::toggleAxis()
{
    const TrainedModel* trained = trainedOnScreen();
    if (!trained)
        return;
    const int last = trained->snapshots.back().step;
    m_session.edit([&](Scene& scene) {
        const bool wasOn = movesThroughTraining(scene);
        const int step = scene.run.snapshot.value_or(lastSnapshot);
        scene.figure.holdsSnapshot = wasOn && step < last;
        scene.run.snapshot = wasOn && step >= last ? std::nullopt : std::optional(step);
    });
}

void Training::compareWithBase(const QString& model, const QString& base, const InputSize& trainedAt)
{
    m_before = base.isEmpty() ? model : base;
    m_after = model;
    m_session.setModel(m_before);
    m_session.edit([&](Scene& scene) {
        if (base.isEmpty())
            scene.run.snapshot = 0;
        scene.run.inputSize = base.isEmpty() ? InputSize() : trainedAt; // Only the weights may differ.
        scene.figure.columns.clear();
        scene.figure.rows.clear();
        scene.comparePhoto = {};
        scene.compareModel = model;
        if (!base.isEmpty() && namedView(scene.figure) == &trainingView()) // The base model has no such view.
            scene.figure.view = positionGridView().name();
    });
}

void Training::compareWithOwnBase(const TrainingHistory& history)
{
    const QString model = m_session.scene().run.model;
    const InputSize trainedAt{m_session.rendered().run->shape().inputSize};
    const QString name = history.baseModel;
    if (history.baseFingerprint.isEmpty())
        return compareWithBase(model, name, trainedAt);
    const QStringList paths = QStringList{QFileInfo(model).dir().filePath(name)} + m_session.preferences().ownModels();
    m_search.start([=, this, fingerprint = history.baseFingerprint,
                    &cache = m_session.cache()](const Progress& progress) {
        CacheAccess access(cache, progress);
        const QString base = findByWeights({}, name, fingerprint, paths, access);
        if (base.isEmpty())
            throw makeError(Error::Code::Model, name, "The model was fine-tuned from this one, which was not found.",
                            "Open it once, and try again.");
        return [=, this] {
            if (m_session.scene().run.model == model)
                compareWithBase(model, base, trainedAt);
        };
    });
}

bool Training::comparesWithBase() const
{
    const Scene& scene = m_session.scene();
    return !m_after.isEmpty() && scene.run.model == m_before && scene.compareModel == m_after;
}

void Training::toggleComparison()
{
    if (comparesWithBase()) {
        m_session.setModel(m_after);
        m_session.edit([&](Scene& scene) {
            scene.run.snapshot = m_snapshotBefore;
            scene.run.inputSize = {};
            scene.compareModel.clear();
        });
    } else if (const TrainedModel* trained = trainedOnScreen()) {
        m_snapshotBefore = m_session.scene().run.snapshot;
        compareWithOwnBase(trained->history);
    }
}

std::vector<ActionSpec> Training::actionTable()
{
    return {
        {.id = "training run", .menu = "Model/training", .text = "Show the training run", .run = [this] { showRun(); }},
        {.id = "training axis",
         .menu = "Model/training",
         .text = "Play through training",
         .needs = ActionSpec::Figure,
         .run = [this] { toggleAxis(); },
         .isOn = [this] { return m_session.axis() == trainingAxis(); },
         .isPossible =
             [this] { return trainedOnScreen() && m_session.rendered().view->info().axis != trainingAxis(); }},
        {.id = "before and after",
         .menu = "Model/training",
         .text = "Compare before and after training",
         .needs = ActionSpec::Figure,
         .run = [this] { toggleComparison(); },
         .isOn = [this] { return comparesWithBase(); },
         .isPossible =
             [this] { return comparesWithBase() || (trainedOnScreen() && !pageInfo(m_session.page()).fillsCanvas); }}};
}

QWidget* makeTrainingButtons(const Actions& actions)
{
    QAction* axis = actions["training axis"];
    QAction* comparison = actions["before and after"];
    QPushButton* axisButton = makeActionButton(axis, "segment", "Training");
    QPushButton* comparisonButton = makeActionButton(comparison, "segment", "Before and after");
    auto* frame = new QFrame;
    frame->setObjectName("segments");
    frame->setFixedHeight(32);
    frame->setLayout(makeRow({axisButton, comparisonButton}, 2, {2, 2, 2, 2}));
    QWidget* buttons = holding(makeRow({frame}));
    const auto follow = [=] {
        axisButton->setVisible(axis->isEnabled());
        comparisonButton->setVisible(comparison->isEnabled());
        frame->setVisible(axis->isEnabled() || comparison->isEnabled());
    };
    for (QAction* action : {axis, comparison})
        QObject::connect(action, &QAction::changed, frame, follow);
    follow();
    return buttons;
}

} // namespace vitrine
