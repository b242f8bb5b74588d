#include "gui/engine/models/LoadedModel.h"

#include "core/checkpoint/Checkpoint.h"
#include "core/model/Fingerprint.h"
#include "core/model/Model.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/models/Words.h"
#include "gui/engine/teaching/ClassesFile.h"
#include "gui/engine/training/TrainedModel.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"

namespace vitrine {
namespace {

struct LoadedLabels {
    Labels labels;
    SourceFile source;

    std::size_t bytes() const { return totalBytes(labels.full, labels.brief, source.bytes); }
};

QString modelStamp(const QString& name)
{
    try {
        QString stamp;
        for (const auto& file : checkpointFiles(toPath(modelSource(name).require(name)), loadOptionsOf({})))
            stamp += fileStamp(QString::fromStdU16String(file.u16string()));
        return stamp;
    } catch (const Error&) {
        return {};
    }
}

/// The weights load whatever the scores of a lone output are, so that question alone is only noted in `aboutHead`.
Model loadAsking(const QString& path, const RunSpec& spec, bool usesHead, const Progress& progress,
                 Questions& aboutHead)
{
    try {
        LoadOptions options = loadOptionsOf(spec);
        options.scoring = spec.scoring; // The same weights serve their own head when taught classes are left out.
        return loadModel(toPath(path), options, progress);
    } catch (const Error& error) {
        if (error.questions().empty())
            throw;
        Questions others = error.questions();
        std::erase_if(others, [](const Question& question) { return question.flag == "scores"; });
        if (!others.empty())
            throw Error(spec.model.toStdString(), usesHead ? error.questions() : others);
        aboutHead = error.questions();
        return loadModel(toPath(path), loadOptionsOf(spec, false), progress);
    }
}

/// The copy shares the weights, and its runs share their Traces.
LoadedModel withScoring(LoadedModel loaded, Scoring scoring)
{
    Model model = *loaded.model;
    loaded.shape.scoring = model.shape.scoring = scoring;
    loaded.model = std::make_shared<const Model>(std::move(model));
    loaded.readOutKey += cacheKey(int(scoring));
    loaded.aboutHead.clear();
    return loaded;
}

std::shared_ptr<const LoadedModel> tryLoad(CacheAccess& access, RunSpec spec, bool usesHead)
{
    // The scores are set after loading, unless they also answer one of the former guesses.
    const std::optional<Scoring> scoring = spec.guessesAsBefore ? std::nullopt : std::exchange(spec.scoring, {});
    const Scene scene{spec};
    const Size oblong = loadOptionsOf(spec).trainedSize.value_or(Size());
    QString named =
        cacheKey(spec.model, setting::scoring.get(scene), setting::snapshot.get(scene), oblong.width, oblong.height);
    for (const Setting& each : checkpointSettings())
        named += cacheKey(each.get(scene));
    const bool needsScores = usesHead && spec.classes.isEmpty() && !scoring;
    auto loaded = access.tryGet(cacheKey("model", named), [=, name = spec.model](CacheAccess& waiting) {
        const SourceFile files(name, [name] { return modelStamp(name); });
        ModelSource source = modelSource(name);
        const QString path = source.require(name);
        const auto trained = readTrainedModel(path, spec.snapshot, source.warnings);
        if (spec.snapshot)
            source.title += QString(", step %1").arg(trained->snapshot().step);
        Questions aboutHead;
        Model read = loadAsking(spec.snapshot ? trained->snapshot().model : path, spec, needsScores, waiting.progress(),
                                aboutHead);
        read.warnings.insert(read.warnings.end(), source.warnings.begin(), source.warnings.end());
        const auto model = std::make_shared<const Model>(std::move(read));
        const auto level = [&](int channel) { return std::clamp(qRound(255 * model->recipe.mean[channel]), 0, 255); };
        const QString key = cacheKey(named, files.stamp);
        const QColor blank(level(0), level(1), level(2));
        return LoadedModel{key, key, source.title, model->shape, model, blank, {}, files, {}, {}, trained, aboutHead};
    });
    if (loaded && needsScores && !loaded->aboutHead.empty())
        throw Error(spec.model.toStdString(), loaded->aboutHead);
    if (loaded && scoring)
        loaded = access.compute(cacheKey("scored", loaded->key, int(*scoring)),
                                [&](CacheAccess&) { return withScoring(*loaded, *scoring); });
    if (loaded)
        access.warn(standingWarnings(loaded->model->warnings, spec, usesHead));
    return loaded;
}

LoadedModel withTaughtClasses(CacheAccess& access, const std::shared_ptr<const LoadedModel>& checkpoint,
                              const RunSpec& spec)
{
    LoadedModel taught = *checkpoint;
    taught.source = SourceFile::withBytes(spec.classes);
    const TaughtClasses classes = readClasses(spec.classes);
    requireTaughtOn(access, *checkpoint, classes, spec.classes);
    std::vector<std::string> labels;
    for (const QString& label : classes.labels)
        labels.push_back(label.toStdString());
    Model model = withHead(*checkpoint->model, classes.head, std::move(labels));
    model.shape.scoring = spec.scoring.value_or(Scoring::Softmax);
    taught.model = std::make_shared<const Model>(std::move(model));
    taught.shape = taught.model->shape;
    taught.readOutKey += cacheKey(spec.classes, taught.source.stamp);
    taught.title += " + taught classes";
    taught.checkpoint = checkpoint;
    if (classes.settings.contains(setting::inputSize.flag))
        taught.taughtSize = asTaught({}, classes.settings).inputSize;
    return taught;
}

void warnOfAnotherSize(CacheAccess& access, const LoadedModel& model, const RunSpec& spec)
{
    const auto sizeText = [&](InputSize size) {
        if (size.size == Size())
            size.size = model.shape.inputSize;
        return setting::inputSize.get({RunSpec{.inputSize = size}});
    };
    if (model.taughtSize && sizeText(*model.taughtSize) != sizeText(spec.inputSize))
        access.warn({{spec.classes.toStdString(),
                      QString("These classes were taught at an input size of %1, and are used at %2.")
                          .arg(sizeText(*model.taughtSize), sizeText(spec.inputSize))
                          .toStdString(),
                      "They may score lower, so go back to that size or teach them again."}});
}

} // namespace

LoadOptions loadOptionsOf(const RunSpec& spec, bool usesHead)
{
    const Size size = spec.inputSize.size;
    return {.attentionHeads = spec.attentionHeads,
            .normalisation = spec.normalisation,
            .scoring = usesHead && spec.classes.isEmpty() ? spec.scoring : spec.scoring.value_or(Scoring::Softmax),
            .findBaseModel = findBaseModel,
            .crop = spec.crop,
            .weights = spec.weights.toStdString(),
            .headInput = spec.headInput,
            .activation = spec.activation,
            .adapter = spec.adapter,
            .trainedSize = size.width == size.height ? std::nullopt : std::optional(size),
            .guessesAsBefore = spec.guessesAsBefore};
}

Warnings standingWarnings(Warnings warnings, const RunSpec& spec, bool usesHead)
{
    usesHead &= spec.classes.isEmpty();
    std::erase_if(warnings, [&](const Warning& warning) {
        switch (warning.code) {
        case Warning::Code::Labels: return !usesHead || !spec.labels.isEmpty();
        case Warning::Code::InputSize: return spec.inputSize.size != Size();
        default: return false;
        }
    });
    return warnings;
}

std::shared_ptr<const LoadedModel> tryGetBackbone(CacheAccess& access, const RunSpec& spec)
{
    return tryLoad(access, spec, false);
}

std::shared_ptr<const LoadedModel> tryGetCheckpoint(CacheAccess& access, const RunSpec& spec)
{
    return tryLoad(access, spec, true);
}

std::shared_ptr<const LoadedModel> tryGetModel(CacheAccess& access, const RunSpec& spec)
{
    const auto checkpoint = tryGetCheckpoint(access, spec);
    if (!checkpoint)
        return {};
    if (spec.classes.isEmpty())
        return checkpoint->shape.takesWords() ? tryGetWithWords(access, checkpoint, spec) : checkpoint;
    auto model = access.tryGet(cacheKey("taught", checkpoint->readOutKey, spec.classes),
                               [=](CacheAccess& waiting) { return withTaughtClasses(waiting, checkpoint, spec); });
    if (model)
        warnOfAnotherSize(access, *model, spec);
    return model;
}

QString backboneFingerprintOf(CacheAccess& access, const LoadedModel& model)
{
    return *access.compute(cacheKey("fingerprint", model.key), [&](CacheAccess&) {
        return QString::fromStdString(backboneFingerprint(*model.model, access.progress()));
    });
}

QString wholeFingerprintOf(CacheAccess& access, const RunSpec& spec)
{
    static Cache known; // In the usual cache, the next large model would push these out.
    const QString choices =
        cacheKey(spec.weights, setting::adapter.get({spec}), setting::headInput.get({spec}), spec.guessesAsBefore);
    if (const auto found = known.find<QString>(modelStamp(spec.model) + choices))
        return *found;
    CacheAccess reading(access.cache(), access.progress()); // Its own, so that a model that is not wanted becomes idle.
    RunSpec finished = spec;
    finished.snapshot.reset();
    const auto model = tryGetBackbone(reading, finished);
    return *CacheAccess(known, access.progress()).compute(model->source.stamp + choices, [&](CacheAccess&) {
        return QString::fromStdString(wholeFingerprint(*model->model, access.progress()));
    });
}

void requireTaughtOn(CacheAccess& access, const LoadedModel& model, const TaughtClasses& classes, const QString& name)
{
    if (classes.head.features() == model.model->readout.featureCount(model.shape.width) &&
        classes.fingerprint == backboneFingerprintOf(access, model) &&
        (classes.stem.isEmpty() || classes.stem.toStdString() == stemFingerprint(*model.model)))
        return;
    const QString flag = classes.modelName.isEmpty() ? QString() : " (--model " + classes.modelName + ')';
    throw makeError(Error::Code::Model, name,
                    QString("These classes were taught on another model, %1. The weights of %2 differ from it.")
                        .arg(classes.modelTitle, model.title),
                    "Choose that model" + flag + ", or teach the classes again on this one.");
}

std::optional<Error> lacksDesign(const LoadedModel& model, Needs needs)
{
    if (needs != Needs::Nothing && !model.shape.hasAttention())
        return makeError(Error::Code::Model, model.title,
                         "A ResNet has no attention: each unit mixes a few neighbours, with the same weights for every "
                         "photo, so it sees the whole only after many layers.",
                         "Reach shows that, and Grad-CAM what its answer rests on.");
    if (needs == Needs::PlainVit && model.shape.hasStages())
        return makeError(Error::Code::Model, model.title,
                         "This needs the same tokens and heads in every layer. Swin merges its tokens and adds heads "
                         "from stage to stage.",
                         "Look at one layer's attention, or choose a plain ViT.");
    return std::nullopt;
}

std::optional<Error> lacksClasses(const LoadedModel& model)
{
    if (model.shape.classes > 0)
        return std::nullopt;
    if (model.shape.takesWords())
        return lacksWords(model);
    return makeError(Error::Code::Model, model.title,
                     "This model has no classes, so it predicts nothing and has no answer to explain.",
                     "Look at its attention, teach it classes, or choose a classifier such as ViT-B/16.");
}

void requireClasses(const LoadedModel& model)
{
    if (const auto error = lacksClasses(model))
        throw Error(*error);
}

std::shared_ptr<const Labels> labelsOf(CacheAccess& access, const LoadedModel& model, const QString& file)
{
    const auto loaded = access.compute(cacheKey(model.readOutKey, file), [&](CacheAccess&) {
        if (model.words) // The file has given them.
            return LoadedLabels{{model.words->list, model.words->list}};
        const SourceFile source = file.isEmpty() ? SourceFile() : SourceFile::withBytes(file);
        return LoadedLabels{chooseLabels(model.model->readout.labels, file, model.checkpoint != nullptr), source};
    });
    return {loaded, &loaded->labels};
}

} // namespace vitrine
