#include "gui/window/training/TrainingJob.h"

#include "core/model/Model.h"
#include "core/model/Trace.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QElapsedTimer>

namespace vitrine {
namespace {

/// The first that training has not left out.
QString watchedPhoto(const std::vector<PhotoClass>& classes, const QStringList& unreadable)
{
    for (const PhotoClass& each : classes)
        for (const QString& photo : each.photos)
            if (!unreadable.contains(photo))
                return photo;
    return {};
}

/// Reads the weights, which are the trainer's own, and keeps nothing that refers to them.
void lookAtModel(TrainingState& state, const Model& model, const QString& path, const PhotoOptions& options,
                 const Progress& progress)
{
    Cache cache;
    CacheAccess access(cache, progress);
    const auto photo = state.pictures ? state.pictures->input.photo : tryGetPhoto(access, {path}, options);
    const Trace trace(model, modelInput(model, photo->pixels, {}), {}, progress);
    state.photo = path;
    state.pictures =
        std::make_shared<const TrainingPictures>(model, trace, InputPicture{path, photo, trace.geometry()}, progress);
}

} // namespace

TrainingJob::TrainingJob(TrainingPlan plan) : m_plan(std::move(plan))
{
    connect(&m_runner, &JobRunner::failed, this, &TrainingJob::failed);
    // A report with no total stands for a new state.
    connect(&m_runner, &JobRunner::progressed, this,
            [this](qint64 done, qint64 total) { total > 0 ? emit readPhotos(done, total) : emit stepped(); });
}

void TrainingJob::start(bool discardsInterrupted)
{
    m_control = std::make_shared<TrainingControl>();
    m_runner.start([=, this, control = m_control](const Progress& progress) -> std::function<void()> {
        if (discardsInterrupted)
            discardInterruptedTraining(m_plan.output);
        try {
            return run(progress, *control);
        } catch (const OtherTrainingInterrupted&) {
            return [this] { emit foundOtherRun(); };
        }
    });
}

std::function<void()> TrainingJob::run(const Progress& progress, TrainingControl& control)
{
    TrainingState state;
    QStringList unreadable;
    Warnings warnings;
    QDeadlineTimer nextLook(0);
    const auto noteStep = [&](const TrainingHistory& history, const Model& model, double secondsLeft) {
        state.history = history;
        state.secondsLeft = secondsLeft;
        if (nextLook.hasExpired() || history.steps() == history.plannedSteps) {
            QElapsedTimer looking;
            looking.start();
            lookAtModel(state, model, watchedPhoto(m_plan.classes, unreadable), {m_plan.base.levels, m_plan.base.bands},
                        {progress.stop});
            nextLook.setRemainingTime(
                std::max<qint64>(200, 20 * looking.elapsed())); // Looking takes at most 5% of the time.
        }
        {
            const std::scoped_lock lock(m_mutex);
            m_state = state;
            m_unreadable = unreadable;
        }
        progress.report(0, 0);
    };
    QDir().mkpath(QFileInfo(m_plan.output).path());
    const TrainingResult result =
        train(m_plan,
              {.reading = progress,
               .photoFailed = [&](const Error& error) { unreadable << QString::fromStdString(error.subject()); },
               .warned = [&](const Warnings& more) { warnings.insert(warnings.end(), more.begin(), more.end()); },
               .fitsHead = [this] { emit fitsHead(); },
               .stepped = noteStep},
              &control);
    return [=, this] {
        m_state.history = result.history; // The run has ended, so no other thread touches it.
        emit stepped();
        emit finished(result, warnings);
    };
}

void TrainingJob::discard()
{
    m_runner.start([this](const Progress&) {
        discardInterruptedTraining(m_plan.output);
        return [this] { emit discarded(); };
    });
}

TrainingState TrainingJob::state() const
{
    const std::scoped_lock lock(m_mutex);
    return m_state;
}

QStringList TrainingJob::unreadablePhotos() const
{
    const std::scoped_lock lock(m_mutex);
    return m_unreadable;
}

} // namespace vitrine
