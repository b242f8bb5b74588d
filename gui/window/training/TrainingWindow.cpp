#include "gui/window/training/TrainingWindow.h"

#include "gui/engine/models/ModelSource.h"
#include "gui/window/widgets/Question.h"

#include <QCoreApplication>
#include <QDir>
#include <QProgressBar>

namespace vitrine {

TrainingWindow::TrainingWindow(Session& session, const TrainingPlan& plan, QWidget* parent)
    : QDialog(parent, Qt::Window), m_session(session), m_job(plan), m_display(new TrainingDisplay(session, m_job)),
      m_progress(new QProgressBar)
{
    layOut();
    connect(&m_job, &TrainingJob::readPhotos, this, [this](qint64 done, qint64 total) {
        m_progress->setRange(0, int(total));
        m_progress->setValue(int(done));
    });
    connect(&m_job, &TrainingJob::fitsHead, this, [this] {
        if (m_phase == Phase::Running)
            m_status->setText("Fitting the new head first…");
    });
    connect(&m_job, &TrainingJob::stepped, this, &TrainingWindow::showStep);
    connect(&m_job, &TrainingJob::finished, this, &TrainingWindow::finish);
    connect(&m_job, &TrainingJob::failed, this, &TrainingWindow::fail);
    connect(&m_job, &TrainingJob::foundOtherRun, this, [this] {
        m_status->setText("Training has not started.");
        showProblem("An interrupted run, with other photos or choices, has this name. To keep that run, close this and "
                    "choose another name.");
        setPhase(Phase::Blocked);
    });
    connect(&m_job, &TrainingJob::discarded, this, &QObject::deleteLater);
    connect(m_pause, &QPushButton::clicked, this, [this] {
        m_job.setPaused(m_phase == Phase::Running);
        setPhase(m_phase == Phase::Running ? Phase::Paused : Phase::Running);
        showStep();
    });
    connect(m_stop, &QPushButton::clicked, this, &TrainingWindow::stopAndKeep);
    connect(m_discard, &QPushButton::clicked, this, &TrainingWindow::discard);
    connect(m_retry, &QPushButton::clicked, this, &TrainingWindow::start);
    connect(m_compare, &QPushButton::clicked, this, [this] { choose(true); });
    connect(m_open, &QPushButton::clicked, this, [this] { choose(false); });
    start();
}

TrainingWindow::~TrainingWindow()
{
    delete m_display; // It refers to the job, and would otherwise outlive it.
}

void TrainingWindow::layOut()
{
    const TrainingPlan& plan = m_job.plan();
    setWindowTitle("Training");
    QLabel* title = makeLabel(plan.fromScratch ? "Training a small ViT from scratch"
                                               : "Fine-tuning " + printable(modelTitle(plan.base.model)),
                              20, QFont::DemiBold);
    QStringList names;
    for (const PhotoClass& each : plan.classes)
        names << isolated(printable(each.name));
    QLabel* classes = makeLabel(listText(names), 14, QFont::Normal, "muted");
    title->setMinimumWidth(1);
    classes->setMinimumWidth(1);

    m_status->setObjectName("trainingStatus");
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_problem->setObjectName("trainingProblem");
    m_problem->setContentsMargins(24, 12, 24, 0);
    m_progress->setTextVisible(false);
    m_progress->setAccessibleName("Progress");
    m_progress->setFixedWidth(200);
    QHBoxLayout* footer =
        makeRow({m_status, m_progress, m_discard, m_stop, m_pause, m_retry, m_compare, m_open}, 8, {24, 12, 24, 12});
    footer->setStretchFactor(m_status, 1);
    m_pause->setMinimumWidth(88);
    QVBoxLayout* all = makeColumn({holding(makeColumn({title, classes}, 4, {24, 14, 24, 10})), makeRule(), m_display,
                                   makeRule(), m_problem, holding(footer)},
                                  0);
    all->setStretchFactor(m_display, 1);
    setLayout(all);
    resize(1160, 640);
}

void TrainingWindow::start()
{
    m_job.start(m_phase == Phase::Blocked);
    m_status->setText("Reading the model and the photos…");
    m_problem->hide();
    setPhase(Phase::Running);
    m_pause->setFocus();
}

void TrainingWindow::stopAndKeep()
{
    m_job.stopAndKeep();
    m_status->setText("Stopping after this step, and saving the model…");
    setPhase(Phase::Ending);
}

void TrainingWindow::discard()
{
    if (askUser(this, "Discard this run?", "What the model has learnt so far is lost.", {"Discard"}) != 0 ||
        m_phase == Phase::Finished)
        return;
    m_job.discard();
    m_status->setText("Discarding…");
    setPhase(Phase::Ending);
}

void TrainingWindow::finish(const TrainingResult& result, const Warnings& warnings)
{
    const QString folder = m_saved = result.output;
    const TrainingHistory& history = result.history;
    QString text =
        history.steps() == history.plannedSteps
            ? "Trained for " + countText(history.steps(), "step", "steps")
            : QString("Stopped after %1 of %2 steps").arg(countText(history.steps()), countText(history.plannedSteps));
    if (result.resumedAt > 0)
        text += QString(", %1 of them in an earlier run").arg(countText(result.resumedAt));
    if (const auto accuracy = history.points.empty() ? std::nullopt : history.points.back().accuracy)
        text += QString(": %1 of %2 right")
                    .arg(countText(qRound(*accuracy * history.heldOutPhotos)),
                         countText(history.heldOutPhotos, "held-out photo", "held-out photos"));
    m_status->setText(text + ". Saved as “" + printable(QDir(folder).dirName()) + "”.");
    m_status->setToolTip(tipText(QDir::toNativeSeparators(folder)));
    showProblem(result.divergence ? result.divergence->what() : QString());
    setPhase(Phase::Finished);
    m_open->setFocus();

    m_session.preferences().noteRecent(folder);
    m_session.messages().warn(warnings);
    if (!isVisible() && result.divergence)
        m_session.messages().report(*result.divergence);
    else if (!isVisible())
        m_session.messages().notify("Training has finished. See Model › Show the training run");
}

void TrainingWindow::fail(const Error& error)
{
    m_status->setText("Training has stopped. Trying again goes on from the last finished epoch.");
    showProblem(error.what());
    setPhase(Phase::Failed);
    m_retry->setFocus();
    if (!isVisible())
        m_session.messages().report(error);
}

void TrainingWindow::choose(bool besideItsBase)
{
    hide();
    emit modelChosen(m_saved, m_job.state().photo, besideItsBase);
}

void TrainingWindow::setPhase(Phase phase)
{
    m_phase = phase;
    const bool goesOn = phase == Phase::Running || phase == Phase::Paused;
    m_pause->setText(phase == Phase::Paused ? "Resume" : "Pause");
    m_pause->setVisible(goesOn);
    m_stop->setVisible(goesOn);
    m_progress->setVisible(goesOn || phase == Phase::Ending);
    m_discard->setVisible(goesOn || phase == Phase::Failed);
    m_retry->setText(phase == Phase::Blocked ? "Discard that run and start" : "Try again");
    m_retry->setVisible(phase == Phase::Failed || phase == Phase::Blocked);
    m_compare->setVisible(phase == Phase::Finished);
    m_open->setVisible(phase == Phase::Finished);
}

void TrainingWindow::showStep()
{
    const TrainingState state = m_job.state();
    const TrainingHistory& history = state.history;
    if (!state.pictures || (m_phase != Phase::Running && m_phase != Phase::Paused))
        return;
    m_progress->setRange(0, history.plannedSteps);
    m_progress->setValue(history.steps());
    const auto epochOf = [&](int step) { return std::max(0, step - 1) / history.stepsPerEpoch + 1; };
    m_status->setText(QString("Step %1 of %2, epoch %3 of %4. ")
                          .arg(countText(history.steps()), countText(history.plannedSteps),
                               countText(epochOf(history.steps())), countText(epochOf(history.plannedSteps))) +
                      (m_phase == Phase::Paused ? "Paused." : "About " + durationText(state.secondsLeft) + " left."));
    showProblem({});
}

void TrainingWindow::showProblem(const QString& text)
{
    QStringList names = m_job.unreadablePhotos();
    std::ranges::transform(names, names.begin(), photoTitle);
    const QString leftOut = names.isEmpty()
                                ? QString()
                                : " Left out " + countText(names.size(), "unreadable photo", "unreadable photos") +
                                      ": " + listText(names) + '.';
    m_problem->setText((text + leftOut).trimmed());
    m_problem->setVisible(!m_problem->text().isEmpty());
}

bool TrainingWindow::mayQuit()
{
    if (!isTraining())
        return true;
    if (m_phase != Phase::Ending) {
        const int answer = askUser(parentWidget(), "Quit while a model is training?",
                                   "If you do not keep it now, the same photos and choices will go on from its last "
                                   "finished epoch.",
                                   {"Stop and keep", "Quit"});
        if (answer != 0)
            return answer == 1;
        if (isTraining())
            stopAndKeep();
    }
    while (isTraining())
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents | QEventLoop::WaitForMoreEvents);
    return m_phase != Phase::Failed;
}

} // namespace vitrine
