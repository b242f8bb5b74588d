#pragma once

#include "gui/window/training/TrainingDisplay.h"
#include "gui/window/widgets/Widgets.h"

#include <QDialog>

class QProgressBar;

namespace vitrine {

/// Trains a model and shows it learning, beside the main window. Closing it only hides it: the run goes on.
class TrainingWindow : public QDialog {
    Q_OBJECT
public:
    TrainingWindow(Session& session, const TrainingPlan& plan, QWidget* parent);
    ~TrainingWindow() override;

    /// Paused or not.
    bool isTraining() const { return m_job.isBusy(); }
    /// Asks about a run that quitting would end. False if the user would rather stay.
    bool mayQuit();

signals:
    /// The user asks to see the finished model, on that photo.
    void modelChosen(const QString& model, const QString& photo, bool besideItsBase);

private:
    enum class Phase { Running, Paused, Ending, Failed, Blocked, Finished };

    void layOut();
    void start();
    void stopAndKeep();
    void discard();
    void finish(const TrainingResult& result, const Warnings& warnings);
    void fail(const Error& error);
    void choose(bool besideItsBase);
    void setPhase(Phase phase);
    void showStep();
    /// With the photos that were left out.
    void showProblem(const QString& text);

    Session& m_session;
    TrainingJob m_job;
    Phase m_phase = Phase::Running;
    QString m_saved; ///< The model's folder, once the run has finished.
    TrainingDisplay* m_display;
    QProgressBar* m_progress;
    QLabel* m_status = makeParagraph({}, 14);
    QLabel* m_problem = makeParagraph({}, 14, "error");
    QPushButton* m_discard = makeButton("Discard…");
    QPushButton* m_stop = makeButton("Stop and keep");
    QPushButton* m_pause = makeButton("Pause", "main");
    QPushButton* m_retry = makeButton("Try again", "main");
    QPushButton* m_compare = makeButton("Before and after");
    QPushButton* m_open = makeButton("Open the model", "main");
};

} // namespace vitrine
