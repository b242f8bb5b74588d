#pragma once

#include "core/base/Error.h"
#include "core/image/InputGeometry.h"
#include "core/model/ModelShape.h"
#include "gui/engine/Photo.h"
#include "gui/engine/models/Labels.h"
#include "gui/engine/scene/Scene.h"

namespace vitrine {

struct Model;
struct ModelInput;
struct TaughtClasses;
class Trace;

struct LoadedModel {
    QString key;        ///< Of the weights before the head. It changes with their files.
    QString readOutKey; ///< The same with the head.
    QString title;
    ModelShape shape;
    std::shared_ptr<const Model> model;
    QColor blank; ///< The colour that is 0 once normalised.
    /// With taught classes, the model as it was loaded, whose weights this one shares; otherwise null.
    std::shared_ptr<const LoadedModel> untaught;
    SourceFile source; ///< The checkpoint, or the file of taught classes.

    std::size_t bytes() const { return sizeof(float) * shape.parameters.total() + source.bytes.size(); }
};

/// One photo through one model. Its parts are cached one by one, so new labels or classes leave the Trace alone.
struct Run {
    QString key;        ///< Of the Trace: for analyses that do not depend on the head.
    QString readOutKey; ///< For those that do.
    RunSpec spec;
    std::shared_ptr<const LoadedModel> model;
    std::shared_ptr<const Photo> photo;
    std::shared_ptr<const Labels> labels;
    std::shared_ptr<const Trace> trace; ///< Its output's logits are those of the checkpoint's own head.
    InputGeometry geometry;
    std::vector<float> logits;
    std::vector<float> probabilities;

    const ModelShape& shape() const { return model->shape; }
};

// These return null if deferred. They never download: a missing model is Error::Code::ModelMissing.
std::shared_ptr<const LoadedModel> tryGetModel(CacheAccess& access, const QString& name);
/// With the classes that the spec names.
std::shared_ptr<const LoadedModel> tryGetModel(CacheAccess& access, const RunSpec& spec);
std::shared_ptr<const Run> tryGetRun(CacheAccess& access, const RunSpec& spec);

/// Stands for the model, the input size and the experiments: all that decides a Trace but the photo.
QString traceSettingsKey(const LoadedModel& model, const RunSpec& spec);

/// What ties taught classes to this model.
QString fingerprintOf(CacheAccess& access, const LoadedModel& model);
/// Throws Error::Code::Model if the classes were taught on another model. The error calls their file `name`.
void requireTaughtOn(CacheAccess& access, const LoadedModel& model, const TaughtClasses& classes, const QString& name);

/// An Error::Code::Model for a model that has none.
std::optional<Error> lacksClasses(const LoadedModel& model);
/// Throws that.
void requireClasses(const LoadedModel& model);

std::shared_ptr<const Labels> labelsOf(CacheAccess& access, const LoadedModel& model, const QString& file);

/// The tensor's size for a photo of this size. Not checked.
Size chosenInputSize(const ModelShape& shape, const InputSize& choice, Size photo);

/// Throws if the size is not valid for this model.
ModelInput modelInput(const LoadedModel& model, const QImage& pixels, const InputSize& choice);

} // namespace vitrine
