#pragma once

#include "core/training/ModelFiles.h"
#include "gui/engine/training/TrainingHistory.h"
#include "gui/engine/training/TrainingPlan.h"

#include <QLockFile>

namespace vitrine {

/// The folder in which a run works, beside its output:
///
///     OUTPUT.partial/state    the history, weights and moments after the last finished epoch
///     OUTPUT.partial/model/   the snapshots, and at last the model; it is then renamed to OUTPUT
class TrainingFolder {
public:
    /// `key` stands for all that decides the weights but the photos. Throws if another run is using the folder, and
    /// OtherTrainingInterrupted if it has the state of another key.
    TrainingFolder(const QString& output, QString key, ModelFormat format);
    TrainingFolder(const TrainingFolder&) = delete;
    TrainingFolder& operator=(const TrainingFolder&) = delete;
    /// Removes the folder, unless there is an epoch to resume from.
    ~TrainingFolder();

    /// What the interrupted run was to do, as save() was given it. Empty if there is none.
    const QJsonObject& interrupted() const { return m_interrupted; }
    /// Fills `state` from the last finished epoch, if there is one.
    std::optional<TrainingHistory> restore(const std::vector<Model*>& state) const;
    void save(const QJsonObject& run, const TrainingHistory& history, const std::vector<Model*>& state) const;
    void saveSnapshot(int step, const Model& model) const;
    /// As `output`: the plan's own, or another beside it. What else lies in a folder that is replaced stays there.
    void publish(const TrainingPlan& plan, const TrainingHistory& history, const Model& model,
                 const QString& output) const;

private:
    void writeModel(const QString& folder, const Model& model) const;

    QString m_output;
    QString m_path;
    QString m_key;
    ModelFormat m_format;
    QJsonObject m_interrupted;
    QLockFile m_lock;
};

} // namespace vitrine
