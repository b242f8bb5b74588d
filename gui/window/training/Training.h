#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/window/shell/Actions.h"
#include "gui/window/state/Session.h"

#include <QPointer>

namespace vitrine {

struct TrainedModel;
struct TrainingHistory;
struct TrainingPlan;
class TrainingWindow;

/// The window's one training run, and the ways to look at a model that was trained.
class Training : public QObject {
public:
    Training(Session& session, QWidget* window);

    std::vector<ActionSpec> actionTable();
    bool isTraining() const;
    /// In place of the last run, which must have ended.
    void start(const TrainingPlan& plan);
    /// See TrainingWindow.
    bool mayQuit();

private:
    void showRun();
    void showModel(const QString& model, const QString& photo, bool besideItsBase);
    /// Returns the training run of the scene's model once that is on screen, or null.
    const TrainedModel* trainedOnScreen() const;
    void toggleAxis();
    /// `base` is empty for a model that was trained from scratch, whose first snapshot then stands in.
    void compareWithBase(const QString& model, const QString& base, const InputSize& trainedAt);
    /// Compares the model on screen with its base, which is looked for if it was a local one.
    void compareWithOwnBase(const TrainingHistory& history);
    bool comparesWithBase() const;
    void toggleComparison();

    Session& m_session;
    QWidget* m_window;
    QPointer<TrainingWindow> m_run; ///< The window owns it.
    QString m_base;                 ///< The last run started from this model.
    QString m_before;               ///< The two models that were last compared.
    QString m_after;
    InputSize m_trainedAt;               ///< The last run trained at this size.
    std::optional<int> m_snapshotBefore; ///< What was on screen before the comparison.
    JobRunner m_search;
};

/// For the bottom strip. They show only for a model that was trained.
QWidget* makeTrainingButtons(const Actions& actions);

} // namespace vitrine
