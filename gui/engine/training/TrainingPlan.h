#pragma once

#include "core/model/ModelShape.h"
#include "core/training/TrainingOptions.h"
#include "gui/engine/teaching/ClassFolder.h"
#include "gui/scene/Scene.h"

#include <optional>

namespace vitrine {

/// What to train, on what, and how. A 0 stands for the default, which suits the model and the number of photos.
struct TrainingPlan {
    std::vector<PhotoClass> classes;
    std::vector<PhotoClass> validation; ///< Where there are any, they take the place of the hold-out.
    QString output;                     ///< The model's folder.
    bool replaces = false;              ///< Whatever model that folder holds.
    /// The model to fine-tune, its checkpoint's settings, and the input size. From scratch, only the size counts.
    RunSpec base;
    std::optional<SmallVit> fromScratch;

    int epochs = 0;
    int steps = 0; ///< A number of steps takes the place of epochs.
    int batch = 0;
    double learningRate = 0;
    std::optional<OptimizerKind> optimizer;
    Schedule schedule = Schedule::Cosine;
    bool flips = false;   ///< Left to right, half of the time.
    bool shifts = true;   ///< By up to a sixteenth of the side.
    double holdOut = 0.1; ///< The share of each class that is only tested on.
    int seed = 0;
    qint64 snapshotBytes = 1'100'000'000; ///< The most that the snapshots may take on disk.
};

/// A plan with its defaults filled in, and what it will take.
struct TrainingEstimate {
    TrainingPlan plan; ///< No 0 is left: it has both its epochs and its steps.
    ModelShape shape;  ///< The trained model will have this shape.
    int trainingPhotos = 0;
    int heldOutPhotos = 0;
    int stepsPerEpoch = 0;
    int snapshotCount = 0;          ///< How many fit on the disk.
    std::vector<int> snapshotSteps; ///< Closer together early on, when the model changes most.
    bool mayFitHeadFirst = false;   ///< On the frozen model's features, before any step.
    double seconds = 0;             ///< From this CPU's peak speed, so only a guide.
    qint64 memoryBytes = 0;
    qint64 diskBytes = 0; ///< The most at any time.
};

/// Reads no photo and no weight, and takes a fifth of a second the first time. It throws whatever is wrong with the
/// classes, the base model or the input size, and names a family that cannot be trained. It does not look at the
/// output.
TrainingEstimate estimateTraining(const TrainingPlan& plan);

/// Up to `count` steps, from 0.
std::vector<int> stepsOfSnapshots(int steps, int count);

/// How many of a class's photos are held out. At least one is left to train on.
int heldOutCount(qsizetype photos, double share);

/// The preprocessed photos that a run keeps in memory, in bytes. The others are read again each time.
inline constexpr qint64 mostKeptPhotoBytes = 200'000'000;

/// As in "40 s", "12 min" or "2 h 5 min".
QString durationText(double seconds);

} // namespace vitrine
