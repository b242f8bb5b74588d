#include "gui/engine/training/TrainingRun.h"

#include "core/base/Memory.h"
#include "core/learning/TaughtHead.h"
#include "core/model/Fingerprint.h"
#include "core/training/NewModel.h"
#include "gui/engine/models/LoadedModel.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/training/TrainingFolder.h"
#include "gui/engine/training/TrainingSet.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"

#include <QCryptographicHash>
#include <QDir>
#include <QElapsedTimer>
#include <QStorageInfo>

#include <cmath>

namespace vitrine {
namespace {

std::filesystem::path basePathOf(const TrainingPlan& plan)
{
    return toPath(modelSource(plan.base.model).require(plan.base.model));
}

/// Stands for all that decides the weights but the photos, which TrainingSet knows by their pixels. `plan` is as it was
/// asked for, since its defaults follow from the number of photos.
QString trainingKey(const TrainingPlan& plan, const ModelShape& shape)
{
    QStringList parts{
        cacheKey(plan.epochs, plan.steps, plan.batch,
                 int(plan.optimizer.value_or(plan.fromScratch ? OptimizerKind::AdamW : OptimizerKind::Sgd)),
                 int(plan.schedule), plan.flips, plan.shifts, plan.seed, plan.validation.empty()),
        QString::number(plan.learningRate, 'g', 17), QString::number(plan.holdOut, 'g', 17),
        cacheKey(shape.inputSize.width, shape.patchSize, shape.layers, shape.width, shape.heads, shape.mlpSize)};
    if (!plan.fromScratch) {
        for (const Setting& each : checkpointSettings())
            parts << each.get(Scene{plan.base});
        for (const auto& file : checkpointFiles(basePathOf(plan), loadOptionsOf(plan.base)))
            parts << fileStamp(QFileInfo(file).canonicalFilePath());
    }
    for (const PhotoClass& each : plan.classes)
        parts << each.name;
    return QCryptographicHash::hash(parts.join('/').toUtf8(), QCryptographicHash::Sha256).toHex();
}

/// It notes a base model in `history`.
Model startingModel(const TrainingEstimate& estimate, Library library, const TrainingListener& listener,
                    TrainingHistory& history)
{
    const TrainingPlan& plan = estimate.plan;
    std::vector<std::string> labels;
    for (const PhotoClass& each : plan.classes)
        labels.push_back(each.name.toStdString());
    if (plan.fromScratch)
        return randomVit(estimate.shape, std::move(labels), plan.seed);
    // Not from the cache, since training changes the weights in place.
    Model base = loadModel(basePathOf(plan), loadOptionsOf(plan.base, false), {listener.reading.stop});
    if (listener.warned)
        listener.warned(standingWarnings(base.warnings, plan.base, false));
    const QString local = modelSource(plan.base.model).localPath;
    history.baseModel =
        local.isEmpty() ? plan.base.model : QDir(QDir::cleanPath(QFileInfo(local).absoluteFilePath())).dirName();
    if (!local.isEmpty())
        history.baseFingerprint = QString::fromStdString(wholeFingerprint(base, {listener.reading.stop}));
    return forFineTuning(std::move(base), library, estimate.shape.inputSize, std::move(labels));
}

void requireDiskSpace(const TrainingEstimate& estimate)
{
    const QStorageInfo disk(QFileInfo(literalPath(QDir::cleanPath(estimate.plan.output))).absolutePath());
    if (disk.isValid() && disk.bytesAvailable() < estimate.diskBytes)
        throw makeError(Error::Code::Write, estimate.plan.output,
                        "The disk is too full: training needs " + sizeText(estimate.diskBytes) + ", and " +
                            sizeText(disk.bytesAvailable()) + " is free.",
                        "Free some space, or use another disk.");
}

/// A resumed run keeps the steps that it began with, even if a photo has gone since.
TrainingEstimate asInterrupted(TrainingEstimate estimate, const QJsonObject& run)
{
    if (run.isEmpty())
        return estimate;
    estimate.plan.steps = std::max(1, run["steps"].toInt());
    estimate.plan.batch = std::max(1, run["batch"].toInt());
    estimate.stepsPerEpoch = std::max(1, run["steps_per_epoch"].toInt());
    estimate.snapshotSteps = stepsOfSnapshots(estimate.plan.steps, estimate.snapshotCount);
    return estimate;
}

class TrainingLoop {
public:
    TrainingLoop(const QString& key, const TrainingEstimate& estimate, const ModelFormat& format,
                 const TrainingListener& listener)
        : m_listener(listener), m_cancel{listener.reading.stop}, m_folder(estimate.plan.output, key, format),
          m_estimate(asInterrupted(estimate, m_folder.interrupted())), m_plan(m_estimate.plan),
          m_start(startingModel(m_estimate, format.library, listener, m_result.history)),
          m_photos(m_estimate, m_start, m_folder.interrupted()["photos"].toArray(), listener),
          m_trainer(takeStartingModel(), m_plan.optimizer.value_or(OptimizerKind::Sgd), m_plan.batch),
          m_resumed(resume())
    {
    }

    TrainingResult run(TrainingControl* control) &&
    {
        TrainingHistory& history = m_result.history;
        history.trainingPhotos = m_photos.trainingCount();
        history.heldOutPhotos = int(m_photos.heldOut().labels.size());
        if (!m_resumed)
            measure();
        tell();
        bool isFinite = true;
        while (isFinite && history.steps() < m_plan.steps && (!control || control->mayGoOn(m_cancel.stop)))
            isFinite = step();
        m_result.output = m_plan.output;
        if (!isFinite || !m_trainer.keepsFinite(m_photos.batch(0)))
            noteDivergence();
        else
            warnIfLossRose();

        if (history.points.back().step != history.steps())
            history.points.push_back({history.steps(), heldOutAccuracy()});
        m_folder.publish(m_plan, history, m_trainer.model(), m_result.output);
        return std::move(m_result);
    }

private:
    Model takeStartingModel()
    {
        if (m_folder.interrupted().isEmpty()) {
            requireDiskSpace(m_estimate);
            constexpr int photosToMeasure = 8;
            constexpr int mostPhotosForHead = 5000;
            if (m_estimate.mayFitHeadFirst &&
                hasShortFeatures(m_start, m_photos.unchanged(photosToMeasure), m_cancel)) {
                if (m_listener.fitsHead)
                    m_listener.fitsHead();
                fitHeadFirst(m_start, m_photos.unchanged(mostPhotosForHead), m_listener.reading);
            }
        }
        return std::move(m_start);
    }

    QJsonObject runJson() const
    {
        return {{"steps", m_plan.steps},
                {"batch", m_plan.batch},
                {"steps_per_epoch", m_estimate.stepsPerEpoch},
                {"photos", m_photos.roster()}};
    }

    bool resume()
    {
        if (const auto history = m_folder.restore(m_trainer.state())) {
            m_result = {*history, history->steps()};
            return true;
        }
        m_result.history.stepsPerEpoch = m_estimate.stepsPerEpoch;
        m_result.history.plannedSteps = m_plan.steps;
        return false;
    }

    /// False if the loss is no longer finite.
    bool step()
    {
        TrainingHistory& history = m_result.history;
        QElapsedTimer clock;
        clock.start();
        const int index = history.steps();
        const Batch batch = m_photos.batch(index);
        const double rate = m_plan.learningRate * rateShare(m_plan.schedule, index, m_plan.steps);
        const std::optional<double> loss = m_trainer.step(batch, index, rate, m_cancel);
        if (!loss)
            return false;
        history.losses.push_back(float(*loss));
        m_result.stepMilliseconds.push_back(float(clock.nsecsElapsed()) / 1e6F);

        const bool endsEpoch = history.steps() % history.stepsPerEpoch == 0 || history.steps() == m_plan.steps;
        if (endsEpoch || isSnapshotDue()) {
            if (!m_trainer.keepsFinite(batch))
                return false;
            measure();
        }
        if (endsEpoch)
            m_folder.save(runJson(), history, m_trainer.state());
        m_seconds += double(clock.nsecsElapsed()) / 1e9;
        tell();
        return true;
    }

    bool isSnapshotDue() const
    {
        return std::ranges::binary_search(m_estimate.snapshotSteps, m_result.history.steps());
    }

    void measure()
    {
        const TrainingPoint point{m_result.history.steps(), heldOutAccuracy(), isSnapshotDue()};
        if (point.hasSnapshot)
            m_folder.saveSnapshot(point.step, m_trainer.model());
        m_result.history.points.push_back(point);
    }

    std::optional<double> heldOutAccuracy() const
    {
        const Batch photos = m_photos.heldOut();
        if (photos.labels.empty())
            return std::nullopt;
        const Matrix logits = m_trainer.logits(photos, m_cancel);
        int right = 0;
        for (Eigen::Index row = 0; row < logits.rows(); ++row) {
            Eigen::Index guess = 0;
            logits.row(row).maxCoeff(&guess);
            right += int(guess == photos.labels[row]);
        }
        return double(right) / double(logits.rows());
    }

    void tell() const
    {
        // The estimate counts as one step, which is soon outweighed by those that were timed.
        const double perStep =
            (m_estimate.seconds / m_plan.steps + m_seconds) / double(1 + m_result.stepMilliseconds.size());
        if (m_listener.stepped)
            m_listener.stepped(m_result.history, m_trainer.model(),
                               perStep * (m_plan.steps - m_result.history.steps()));
    }

    /// The trainer has taken back its last step, so the history does too.
    void noteDivergence()
    {
        TrainingHistory& history = m_result.history;
        const int failed = history.steps();
        if (failed > m_result.resumedAt)
            history.losses.pop_back();
        std::erase_if(history.points, [&](const TrainingPoint& point) { return point.step > history.steps(); });
        const QString folder = QDir::cleanPath(m_plan.output);
        for (int copy = 1; readTrainingHistory(literalPath(m_result.output)); ++copy)
            m_result.output = folder + "-diverged" + (copy > 1 ? '-' + QString::number(copy) : QString());
        const QString keeper = m_result.output == m_plan.output
                                   ? "The folder"
                                   : "The earlier model stays, and “" + QDir(m_result.output).dirName() + "”";
        m_result.divergence =
            makeError(Error::Code::Model, m_plan.output,
                      QString("The loss stopped being finite after step %1, because the weights grew too large. %2 has "
                              "the last weights that gave a finite loss, from %3.")
                          .arg(QString::number(failed), keeper,
                               history.steps() > 0 ? QString("step %1").arg(history.steps()) : "the start"),
                      lowerRateRemedy());
    }

    void warnIfLossRose() const
    {
        const double ofGuessing = std::log(double(m_plan.classes.size()));
        const TrainingHistory& history = m_result.history;
        if (m_listener.warned && history.steps() > 0 &&
            history.epochLoss((history.steps() - 1) / history.stepsPerEpoch) > 1.5 * ofGuessing)
            m_listener.warned({{m_plan.output.toStdString(), "The loss rose, so the model does worse than guessing.",
                                lowerRateRemedy().toStdString()}});
    }

    QString lowerRateRemedy() const
    {
        TrainingPlan usual = m_plan;
        usual.learningRate = 0;
        const double lower = std::min(m_plan.learningRate / 10, estimateTraining(usual).plan.learningRate);
        return QString("Try a learning rate of %1.").arg(lower);
    }

    const TrainingListener& m_listener;
    Progress m_cancel;
    TrainingResult m_result;
    double m_seconds = 0; ///< Spent on steps, and on measuring and saving after them.
    TrainingFolder m_folder;
    TrainingEstimate m_estimate;
    const TrainingPlan& m_plan;
    Model m_start; ///< The first model waits here until the trainer takes it.
    TrainingSet m_photos;
    Trainer m_trainer;
    bool m_resumed;
};

} // namespace

void TrainingControl::setPaused(bool paused)
{
    const std::lock_guard lock(m_mutex);
    m_isPaused = paused;
    m_changed.notify_all();
}

void TrainingControl::stopAndKeep()
{
    const std::lock_guard lock(m_mutex);
    m_isStopped = true;
    m_changed.notify_all();
}

bool TrainingControl::mayGoOn(const std::stop_token& cancel)
{
    std::unique_lock lock(m_mutex);
    if (!m_changed.wait(lock, cancel, [this] { return m_isStopped || !m_isPaused; }))
        throw Cancelled();
    return !m_isStopped;
}

TrainingResult train(const TrainingPlan& plan, const TrainingListener& listener, TrainingControl* control)
{
    checkTrainingOutput(plan);
    const TrainingEstimate estimate = estimateTraining(plan);
    requireMemory(estimate.memoryBytes, "Training this model", "Choose a smaller model or input size.");
    const ModelFormat format =
        plan.fromScratch ? ModelFormat() : formatOf(basePathOf(plan), loadOptionsOf(plan.base, false));
    return TrainingLoop(trainingKey(plan, estimate.shape), estimate, format, listener).run(control);
}

} // namespace vitrine
