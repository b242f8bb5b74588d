#include "gui/engine/models/Run.h"

#include "core/analysis/PatchMap.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/model/Cost.h"
#include "core/model/Trace.h"
#include "gui/engine/models/Catalog.h"
#include "gui/engine/scene/Setting.h"
#include "gui/engine/teaching/ClassesFile.h"
#include "gui/io/Text.h"

#include <QDir>

#include <cmath>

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
        const QFileInfo path(modelSource(name).require(name));
        const QDir folder = path.isDir() ? QDir(path.filePath()) : path.dir();
        QString stamp = path.isDir() ? QString() : fileStamp(path.filePath());
        for (const QFileInfo& file : folder.entryInfoList({"*.json", "*.safetensors", "*.bin"}, QDir::Files))
            stamp += fileStamp(file.filePath());
        return stamp;
    } catch (const Error&) {
        return {};
    }
}

} // namespace

std::shared_ptr<const LoadedModel> tryGetModel(CacheAccess& access, const QString& name)
{
    return access.tryGet(cacheKey("model", name), [=](CacheAccess& waiting) {
        const SourceFile files(name, [name] { return modelStamp(name); });
        const ModelSource source = modelSource(name);
        const auto model = std::make_shared<const Model>(loadModel(toPath(source.require(name)), waiting.progress()));
        const auto& mean = model->recipe.mean;
        const auto level = [&](int channel) { return std::clamp(qRound(255 * mean[channel]), 0, 255); };
        const QString key = cacheKey(name, files.stamp);
        return LoadedModel{key, key,  source.title, model->shape, model, QColor(level(0), level(1), level(2)),
                           {},  files};
    });
}

std::shared_ptr<const LoadedModel> tryGetModel(CacheAccess& access, const RunSpec& spec)
{
    const auto untaught = tryGetModel(access, spec.model);
    if (!untaught || spec.classes.isEmpty())
        return untaught;
    return access.tryGet(
        cacheKey("taught", untaught->key, spec.classes), [=, file = spec.classes](CacheAccess& waiting) {
            LoadedModel taught = *untaught;
            taught.source = SourceFile::withBytes(file);
            const TaughtClasses classes = readClasses(file);
            requireTaughtOn(waiting, *untaught, classes, file);
            std::vector<std::string> labels;
            for (const QString& label : classes.labels)
                labels.push_back(label.toStdString());
            taught.model = std::make_shared<const Model>(withHead(*untaught->model, classes.head, std::move(labels)));
            taught.shape = taught.model->shape;
            taught.readOutKey += cacheKey(file, taught.source.stamp);
            taught.title += " + taught classes";
            taught.untaught = untaught;
            return taught;
        });
}

QString fingerprintOf(CacheAccess& access, const LoadedModel& model)
{
    return *access.compute(cacheKey("fingerprint", model.key), [&](CacheAccess&) {
        return QString::fromStdString(fingerprint(*model.model, access.progress()));
    });
}

void requireTaughtOn(CacheAccess& access, const LoadedModel& model, const TaughtClasses& classes, const QString& name)
{
    if (classes.head.features() == model.model->readout.featureCount(model.shape.width) &&
        classes.fingerprint == fingerprintOf(access, model))
        return;
    const QString flag = classes.modelName.isEmpty() ? QString() : " (--model " + classes.modelName + ')';
    throw makeError(Error::Code::Model, name,
                    QString("These classes were taught on another model, %1. The weights of %2 differ from it.")
                        .arg(classes.modelTitle, model.title),
                    "Choose that model" + flag + ", or teach the classes again on this one.");
}

std::optional<Error> lacksClasses(const LoadedModel& model)
{
    if (model.shape.classes > 0)
        return std::nullopt;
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
        const SourceFile source = file.isEmpty() ? SourceFile() : SourceFile::withBytes(file);
        return LoadedLabels{chooseLabels(model.model->readout.labels, file, model.untaught != nullptr), source};
    });
    return {loaded, &loaded->labels};
}

QString traceSettingsKey(const LoadedModel& model, const RunSpec& spec)
{
    QString key;
    for (const Setting& each : settings())
        if (each.group == Setting::Group::Experiment)
            key += cacheKey(each.get({spec}).replace('\n', ' '));
    return key + cacheKey(spec.inputSize.size.width, spec.inputSize.size.height, spec.inputSize.keepShape, model.key);
}

std::shared_ptr<const Run> tryGetRun(CacheAccess& access, const RunSpec& spec)
{
    auto photo = tryGetPhoto(access, spec.photo);
    const auto right = spec.joinedPhoto.isEmpty() ? photo : tryGetPhoto(access, spec.joinedPhoto);
    const auto model = tryGetModel(access, spec);
    if (!photo || !right || !model)
        return {};
    if (!spec.joinedPhoto.isEmpty()) {
        const QString joined = cacheKey("joined", photo->key, right->key);
        photo = access.compute(joined, [&](CacheAccess&) {
            return Photo{joined, joinPhotos(photo->pixels, right->pixels)};
        });
    }
    const auto labels = labelsOf(access, *model, spec.labels);
    RunSpec sized = spec; // Two ways to name one size share a Trace.
    sized.inputSize = {chosenInputSize(model->shape, spec.inputSize, {photo->pixels.width(), photo->pixels.height()})};
    const QString key = cacheKey(photo->key, traceSettingsKey(*model, sized));
    const auto trace = access.tryGet(key, [=](CacheAccess& waiting) {
        const LoadedModel& plain = model->untaught ? *model->untaught : *model;
        return Trace(*plain.model, modelInput(plain, photo->pixels, spec.inputSize), {.experiments = spec.experiments},
                     waiting.progress());
    });
    if (!trace)
        return {};

    const QString readOutKey = key + model->readOutKey;
    const std::vector<float> logits = *access.compute(cacheKey("logits", readOutKey), [&](CacheAccess&) {
        const Vector values = model->model->readout.classify(trace->output().features);
        return std::vector<float>(values.begin(), values.end());
    });
    return std::make_shared<const Run>(
        Run{key, readOutKey, spec, model, photo, labels, trace, trace->geometry(), logits, softmax(logits)});
}

Size chosenInputSize(const ModelShape& shape, const InputSize& choice, Size photo)
{
    const Size size = choice.size == Size() ? shape.inputSize : choice.size;
    if (!choice.keepShape)
        return size;
    const double patches = std::max(1.0, double(size.width) * size.height / (shape.patchSize * shape.patchSize));
    const double columns = std::clamp(std::sqrt(patches * photo.width / photo.height), 1.0, patches);
    return {int(std::lround(columns)) * shape.patchSize, int(std::lround(patches / columns)) * shape.patchSize};
}

ModelInput modelInput(const LoadedModel& model, const QImage& pixels, const InputSize& choice)
{
    const Size photo{pixels.width(), pixels.height()};
    const Size size = chosenInputSize(model.shape, choice, photo);
    checkInputSize(model.shape, size);
    const Recipe& recipe = model.model->recipe;
    return preprocess({pixels.constBits(), photo, pixels.bytesPerLine()}, recipe,
                      planInput(photo, recipe, size, model.shape.patchSize, model.shape.prefix));
}

} // namespace vitrine
