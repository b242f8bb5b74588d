#pragma once

#include "core/training/Trainer.h"
#include "core/training/TrainingPhoto.h"
#include "gui/engine/training/TrainingRun.h"

#include <QJsonArray>

namespace vitrine {

/// A run's photos: which are held out, and which each step takes. That depends only on their order, their pixels and
/// the seed. Copies of one picture are all on the same side.
class TrainingSet {
public:
    /// Reads every photo. `roster` is that of the interrupted run to go on with, or empty. Throws Error::Code::Photo if
    /// a class is left with none to train on, and OtherTrainingInterrupted if the photos are not those of the roster.
    TrainingSet(const TrainingEstimate& estimate, const Model& model, const QJsonArray& roster,
                const TrainingListener& listener);

    /// Each photo's class, side and pixels, by which a resumed run knows it under any name.
    QJsonArray roster() const;
    /// Counts the training photos that could be read.
    int trainingCount() const;
    Batch heldOut() const;
    /// Up to `most` of the training photos as they are, evenly spread.
    Batch unchanged(int most) const;
    /// For the step `step`, counted from 0 over the whole run.
    Batch batch(int step) const;

private:
    enum class Side { Training, HeldOut, Unused };

    struct Example {
        QString path;
        int label = 0;
        Side side = Side::Training;
        QString digest; ///< Empty for a photo that has never been read.
        bool isReadable = false;
        std::optional<TrainingPhoto> kept;
    };

    void readAll(const TrainingListener& listener);
    std::vector<int> shuffledClass(int label) const;
    void holdOut();
    void dropLearntCopies(const TrainingListener& listener);
    void follow(const QJsonArray& roster);
    QImage pixelsOf(const QString& path, Warnings* warnings) const;
    TrainingPhoto prepared(const QImage& pixels) const;
    Batch batchOf(std::vector<std::pair<int, Augmentation>> chosen) const;

    const TrainingEstimate& m_estimate;
    ModelShape m_shape;
    Recipe m_recipe;
    std::vector<Example> m_examples;
    std::vector<int> m_training;
    std::vector<int> m_heldOut;
};

} // namespace vitrine
