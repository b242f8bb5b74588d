#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/engine/training/TrainingRun.h"
#include "gui/views/model/TrainingFigure.h"

namespace vitrine {

/// A model in training, as it was last seen.
struct TrainingState {
    TrainingHistory history;
    double secondsLeft = 0;
    QString photo;                                    ///< The one whose heads are shown.
    std::shared_ptr<const TrainingPictures> pictures; ///< They may be some steps behind the history.
};

/// One training run on a thread of its own, which tells the window's thread how it goes.
class TrainingJob : public QObject {
    Q_OBJECT
public:
    explicit TrainingJob(TrainingPlan plan);

    const TrainingPlan& plan() const { return m_plan; }
    /// After a failure, it goes on from the last finished epoch.
    void start(bool discardsInterrupted = false);
    void setPaused(bool paused) { m_control->setPaused(paused); }
    void stopAndKeep() { m_control->stopAndKeep(); }
    /// Ends the run, and deletes all that it wrote.
    void discard();
    bool isBusy() const { return m_runner.isBusy(); }

    /// Its `pictures` are null until the photos have been read.
    TrainingState state() const;
    /// Returns the photos that could not be read, and are left out.
    QStringList unreadablePhotos() const;

signals:
    void readPhotos(qint64 done, qint64 total);
    void fitsHead();
    void stepped();
    void finished(const vitrine::TrainingResult& result, const vitrine::Warnings& warnings);
    void discarded();
    /// It has not started, because an interrupted run of another plan has the same output.
    void foundOtherRun();
    void failed(const vitrine::Error& error);

private:
    std::function<void()> run(const Progress& progress, TrainingControl& control);

    TrainingPlan m_plan;
    std::shared_ptr<TrainingControl> m_control;
    mutable std::mutex m_mutex; ///< This lock guards the state and the unreadable photos.
    TrainingState m_state;
    QStringList m_unreadable;
    JobRunner m_runner{Priority::Background};
};

} // namespace vitrine
