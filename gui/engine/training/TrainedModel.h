#pragma once

#include "core/base/Warning.h"
#include "gui/engine/training/TrainingHistory.h"

#include <memory>

namespace vitrine {

/// How a model that was trained here came about, and which of its snapshots is loaded.
struct TrainedModel {
    TrainingHistory history;
    std::vector<Snapshot> snapshots; ///< Never empty: the last is the finished model.
    int chosen = 0;                  ///< This is the index of the snapshot in use.

    const Snapshot& snapshot() const { return snapshots[chosen]; }
};

/// Null unless the model at `path` was trained here. `step` is as RunSpec::snapshot: one that the model lacks is
/// refused. Without it, a damaged history is only a warning.
std::shared_ptr<const TrainedModel> readTrainedModel(const QString& path, std::optional<int> step, Warnings& warnings);

} // namespace vitrine
