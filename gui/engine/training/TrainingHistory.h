#pragma once

// A trained model's folder is an ordinary checkpoint, with two additions:
//
//     training.json             its TrainingHistory
//     snapshots/step-000156/    an ordinary checkpoint of the model after that many steps

#include <QJsonObject>
#include <QString>

#include <optional>
#include <vector>

namespace vitrine {

/// The model as it was measured after `step` steps: at the start, after each epoch, at each snapshot, and at the end.
struct TrainingPoint {
    int step = 0;
    std::optional<double> accuracy; ///< On the held-out photos, from 0 to 1. Nothing if there are none.
    bool hasSnapshot = false;
};

struct TrainingHistory {
    QString baseModel; ///< A hub model's name, or a local one's without its folder. Empty from scratch.
    int stepsPerEpoch = 0;
    int plannedSteps = 0;
    int trainingPhotos = 0;
    int heldOutPhotos = 0;
    std::vector<float> losses; ///< Each step that was taken has one loss.
    std::vector<TrainingPoint> points;
    QString baseFingerprint; ///< Only a local base model has a fingerprint here.

    int steps() const { return int(losses.size()); }
    /// The mean loss of the steps of an epoch, counted from 0, that has begun.
    double epochLoss(int epoch) const;
};

inline const QString trainingHistoryName = "training.json";

QJsonObject historyJson(const TrainingHistory& history);
TrainingHistory historyFromJson(const QJsonObject& json);

/// Nothing unless `folder` is a model that was trained here. Throws Error::Code::Read if its history is damaged.
std::optional<TrainingHistory> readTrainingHistory(const QString& folder);

/// Where the snapshot after `step` steps is, in a model's folder.
QString snapshotFolder(const QString& folder, int step);

struct Snapshot {
    int step = 0;
    std::optional<double> accuracy;
    QString model; ///< A folder, for RunSpec::model.
};

/// The snapshots that are still in `folder`, in order, and last the folder itself. Empty for any other model.
std::vector<Snapshot> snapshotsOf(const QString& folder);

} // namespace vitrine
