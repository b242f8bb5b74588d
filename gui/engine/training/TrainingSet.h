#pragma once

#include "core/training/Trainer.h"
#include "core/training/TrainingPhoto.h"
#include "gui/engine/training/TrainingRun.h"

namespace vitrine {

/// A run's photos: which are held out, and which each step takes. That depends only on the list of files and the seed,
/// and so is the same in a resumed run.
class TrainingSet {
public:
    /// Reads every photo. Throws Error::Code::Photo if a class is left with none to train on.
    TrainingSet(const TrainingEstimate& estimate, const Model& model, const TrainingListener& listener);

    /// Those that could be read.
    int trainingCount() const;
    Batch heldOut() const;
    /// For the step `step`, counted from 0 over the whole run.
    Batch batch(int step) const;

private:
    struct Example {
        QString path;
        int label = 0;
        bool isReadable = false;
        std::optional<TrainingPhoto> kept;
    };

    void readAll(const TrainingListener& listener);
    TrainingPhoto read(const QString& path, Warnings* warnings) const;
    Batch batchOf(std::vector<std::pair<int, Augmentation>> chosen) const;

    const TrainingEstimate& m_estimate;
    ModelShape m_shape;
    Recipe m_recipe;
    std::vector<Example> m_examples;
    std::vector<int> m_training;
    std::vector<int> m_heldOut;
};

} // namespace vitrine
