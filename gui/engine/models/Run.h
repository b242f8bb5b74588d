#pragma once

#include "core/image/InputGeometry.h"
#include "core/image/Preprocess.h"
#include "gui/engine/Photo.h"
#include "gui/engine/models/LoadedModel.h"

namespace vitrine {

class Trace;

/// The pixels that a model is given after a run's distortions, which are shown in place of the photo's.
struct DistortedInput {
    ModelInput input;
    Recipe recipe;

    std::size_t bytes() const { return sizeof(float) * input.pixels.size(); }
};

/// A photo as a model is given it, which is all that a map needs to be drawn over it.
struct InputPicture {
    QString key;
    std::shared_ptr<const Photo> photo;
    InputGeometry geometry;
    Experiments experiments;
    QColor blank;                                    ///< The colour of a masked patch.
    std::shared_ptr<const DistortedInput> distorted; ///< Null without distortions.
};

/// All that is known of a run before its forward pass.
struct PlannedRun {
    QString key;        ///< Stands for the Trace, and keys the analyses that do not depend on the head.
    QString readOutKey; ///< Keys the analyses that do.
    RunSpec spec;
    std::shared_ptr<const LoadedModel> model;
    std::shared_ptr<const Photo> photo;
    std::shared_ptr<const Labels> labels;
    InputGeometry geometry; ///< With stages, its patches are the squares that experiments change.
    std::shared_ptr<const DistortedInput> distorted; ///< Null without distortions.

    InputGeometry geometryAt(int layer) const { return shape().geometryAt(geometry, layer); }
    const ModelShape& shape() const { return model->shape; }
    InputPicture picture() const { return {key, photo, geometry, spec.experiments, model->blank, distorted}; }
};

/// One photo through one model. Its parts are cached one by one, so new labels or classes leave the Trace alone.
struct Run : PlannedRun {
    std::shared_ptr<const Trace> trace; ///< Its output's logits are those of the checkpoint's own head.
    std::vector<float> logits;
    std::vector<float> scores;        ///< Probabilities, unless the model's scoring is raw.
    std::vector<Prediction> smoothed; ///< The leading classes while a picture moves; otherwise none.

    /// Whether its scores are quantities, such as an age, and not probabilities.
    bool isRaw() const { return shape().scoring == Scoring::Raw; }
    std::vector<int> classOrder() const { return vitrine::classOrder(logits, shape().scoring); }
    /// As the predictions list it, so smoothed while a picture moves.
    float listedScore(int classIndex) const
    {
        const auto found = std::ranges::find(smoothed, classIndex, &Prediction::index);
        return found == smoothed.end() ? scores[classIndex] : found->score;
    }
    std::vector<Prediction> predictions(int count) const
    {
        if (!smoothed.empty())
            return {smoothed.begin(), smoothed.begin() + std::min(count, int(smoothed.size()))};
        return topPredictions(logits, shape().scoring, *labels, count);
    }
};

// These return nothing if deferred.
/// Throws for a size or an experiment that does not fit.
std::optional<PlannedRun> tryPlanRun(CacheAccess& access, const RunSpec& spec);
/// `expectsGradients` changes no result: a Trace that is made now keeps more, which halves the time of each gradient.
std::shared_ptr<const Run> tryGetRun(CacheAccess& access, const RunSpec& spec, bool expectsGradients = false);

/// Throws if the spec's size or experiments suit no photo in this model.
void checkRunSettings(const ModelShape& shape, const RunSpec& spec);

/// Stands for the model, the input size and the experiments: all that decides a Trace but the photo.
QString traceSettingsKey(const LoadedModel& model, const RunSpec& spec);

/// The tensor's size for a photo of this size. Not checked.
Size chosenInputSize(const ModelShape& shape, const InputSize& choice, Size photo);

/// Where that tensor lies on the photo.
InputGeometry inputGeometry(const Model& model, Size photo, const InputSize& choice);
/// The token that the model's answer is read from.
int readOutToken(const ModelShape& shape);
/// Throws if the size is not valid for this model.
ModelInput modelInput(const Model& model, const QImage& pixels, const InputSize& choice);

} // namespace vitrine
