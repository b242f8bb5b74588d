#pragma once

#include "core/base/Error.h"
#include "core/model/ModelShape.h"
#include "gui/engine/jobs/CacheAccess.h"
#include "gui/engine/models/Labels.h"
#include "gui/scene/Scene.h"

#include <QColor>

namespace vitrine {

struct Model;
struct TaughtClasses;
struct TrainedModel;
struct Words;

struct LoadedModel {
    QString key; ///< This key stands for the weights before the head, and changes with their files and their options.
    QString readOutKey; ///< This key stands for those weights and the head.
    QString title;
    ModelShape shape;
    std::shared_ptr<const Model> model;
    QColor blank; ///< The colour that is 0 once normalised.
    /// With taught classes, the model as it was loaded, whose weights this one shares; otherwise null.
    std::shared_ptr<const LoadedModel> checkpoint;
    SourceFile source;                   ///< The checkpoint, or the file of taught classes.
    std::optional<InputSize> taughtSize; ///< At which its classes were taught, if their file says.
    std::shared_ptr<const Words> words;  ///< Where its classes are words; otherwise null.
    /// Null unless it was trained here.
    std::shared_ptr<const TrainedModel> trained;

    /// What has to be answered before its own head is used. Work on the backbone goes on without.
    Questions aboutHead;

    /// What its list of scores is called.
    QString classesHeading() const { return words ? "Your words" : checkpoint ? "Your classes" : "Predictions"; }
    std::size_t bytes() const
    {
        return sizeof(float) * (shape.parameters.total() + shape.parameters.decoder) + source.bytes.size();
    }
};

/// For work that never uses the head, nothing is asked about its scores.
LoadOptions loadOptionsOf(const RunSpec& spec, bool usesHead = true);

/// Returns the checkpoint's warnings that the spec leaves standing. Work that never uses the head is spared those
/// about it.
Warnings standingWarnings(Warnings warnings, const RunSpec& spec, bool usesHead = true);

// These return null if deferred. They never download: a missing model is Error::Code::ModelMissing. An Error
// that has questions has the spec's model as its subject.
/// With the classes or the words that the spec names.
std::shared_ptr<const LoadedModel> tryGetModel(CacheAccess& access, const RunSpec& spec);
/// Without them, though it asks all that tryGetModel would.
std::shared_ptr<const LoadedModel> tryGetCheckpoint(CacheAccess& access, const RunSpec& spec);
/// Without them, for work that never uses the head.
std::shared_ptr<const LoadedModel> tryGetBackbone(CacheAccess& access, const RunSpec& spec);

/// What ties taught classes to this model.
QString backboneFingerprintOf(CacheAccess& access, const LoadedModel& model);
/// What ties a slide to the spec's model: all of its weights. The model is read only the first time. `access` must
/// wait.
QString wholeFingerprintOf(CacheAccess& access, const RunSpec& spec);
/// Throws Error::Code::Model if the classes were taught on another model. The error calls their file `name`.
void requireTaughtOn(CacheAccess& access, const LoadedModel& model, const TaughtClasses& classes, const QString& name);

/// What a view or an analysis needs of a model's design.
enum class Needs {
    PlainVit, ///< One grid of tokens through all layers, each of which attends to all the others.
    Attention,
    Nothing
};
/// An Error::Code::Model that says why Swin or a ResNet does not have it.
std::optional<Error> lacksDesign(const LoadedModel& model, Needs needs);
/// An Error::Code::Model for a model that has none.
std::optional<Error> lacksClasses(const LoadedModel& model);
/// Throws Error::Code::Model for a model that has no classes.
void requireClasses(const LoadedModel& model);

std::shared_ptr<const Labels> labelsOf(CacheAccess& access, const LoadedModel& model, const QString& file);

} // namespace vitrine
