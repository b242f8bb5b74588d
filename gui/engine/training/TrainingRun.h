#pragma once

#include "core/base/Error.h"
#include "core/base/Warning.h"
#include "gui/engine/training/TrainingHistory.h"
#include "gui/engine/training/TrainingPlan.h"

#include <condition_variable>
#include <mutex>

namespace vitrine {

struct Model;

/// Steers a run from any other thread. It acts between steps.
class TrainingControl {
public:
    void setPaused(bool paused);
    /// Ends the run early, even a paused one, and saves the model as it then is.
    void stopAndKeep();

    /// For the run: waits while it is paused, and says whether to take another step. Throws Cancelled.
    bool mayGoOn(const std::stop_token& cancel);

private:
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    bool m_isPaused = false;
    bool m_isStopped = false;
};

/// Each of these may be empty. All are called on the run's thread, which waits for them.
struct TrainingListener {
    /// Counts the photos as they are read. Its stop token cancels the whole run, which can later be resumed.
    Progress reading;
    /// A photo that cannot be read is left out.
    std::function<void(const Error&)> photoFailed;
    std::function<void(const Warnings&)> warned;
    /// Says that `reading` counts the photos again from here on, as the new head is fitted to them.
    std::function<void()> fitsHead;
    /// Once before the first step, when the history is empty unless the run was resumed, and then after each step.
    /// The model may be read or run during the call. It changes afterwards, and so would a copy, which shares weights.
    std::function<void(const TrainingHistory&, const Model&, double secondsLeft)> stepped;
};

struct TrainingResult {
    TrainingHistory history; ///< It has fewer steps than were planned if the run was stopped or diverged.
    int resumedAt = 0;       ///< The steps that an earlier run had taken.
    /// Set if the loss stopped being finite. The folder then has the last weights whose loss was.
    std::optional<Error> divergence;
    std::vector<float> stepMilliseconds; ///< Each step that this call took has its time here.
    QString output; ///< The plan's, unless the run diverged and an earlier model was there to be kept.
};

/// Thrown by train() where finished epochs of a run with other photos or settings wait to be resumed.
class OtherTrainingInterrupted : public Error {
public:
    explicit OtherTrainingInterrupted(const QString& output);
};

/// Throws if the plan's output cannot be written, or would replace its base model or anything but a trained model.
void checkTrainingOutput(const TrainingPlan& plan);

/// Trains on the calling thread, and writes plan.output, which appears whole or not at all. Until then the work is in
/// a folder beside it, from which the same plan resumes at its last finished epoch after an Error, Cancelled or a
/// crash. It never downloads: a missing base is Error::Code::ModelMissing.
TrainingResult train(const TrainingPlan& plan, const TrainingListener& listener = {},
                     TrainingControl* control = nullptr);

/// Deletes what an interrupted run left for resuming.
void discardInterruptedTraining(const QString& output);

} // namespace vitrine
