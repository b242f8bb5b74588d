#include "gui/engine/Run.h"

#include "core/analysis/PatchMap.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/model/Cost.h"
#include "core/model/Trace.h"
#include "gui/engine/Catalog.h"
#include "gui/engine/ClassesFile.h"
#include "gui/engine/Fields.h"
#include "gui/io/Text.h"

#include <cmath>

namespace vitrine {

std::size_t Run::bytes() const
{
    return trace->bytes() + photo->bytes(); // The cache cannot drop the photo while a run holds it.
}

std::shared_ptr<const LoadedModel> wantModel(Inquiry& inquiry, const QString& name)
{
    const QString key = cacheKey("model", fileKey(name));
    return inquiry.want(key, [=](Inquiry& waiting) {
        const ModelSource source = modelSource(name);
        const auto model = std::make_shared<const Model>(loadModel(toPath(source.require(name)), waiting.progress()));
        const auto& mean = model->recipe.mean;
        const auto level = [&](int channel) { return std::clamp(qRound(255 * mean[channel]), 0, 255); };
        return LoadedModel{key, source.title, model->shape, model, QColor(level(0), level(1), level(2))};
    });
}

std::shared_ptr<const LoadedModel> wantModel(Inquiry& inquiry, const RunSpec& spec)
{
    const auto untaught = wantModel(inquiry, spec.model);
    if (!untaught || spec.classes.isEmpty())
        return untaught;
    const QString key = cacheKey("taught", untaught->key, fileKey(spec.classes));
    return inquiry.want(key, [=, file = spec.classes](Inquiry& waiting) {
        const TaughtClasses classes = readClasses(file);
        requireTaughtOn(waiting, *untaught, classes, file);
        std::vector<std::string> labels;
        for (const QString& label : classes.labels)
            labels.push_back(label.toStdString());
        const auto model = std::make_shared<const Model>(withHead(*untaught->model, classes.head, std::move(labels)));
        return LoadedModel{key, untaught->title + " + taught classes", model->shape, model, untaught->blank, untaught};
    });
}

QString fingerprintOf(Inquiry& inquiry, const LoadedModel& model)
{
    return *inquiry.now(cacheKey("fingerprint", model.key), [&](Inquiry&) {
        return QString::fromStdString(fingerprint(*model.model, inquiry.progress()));
    });
}

void requireTaughtOn(Inquiry& inquiry, const LoadedModel& model, const TaughtClasses& classes, const QString& name)
{
    if (classes.head.features() == model.model->readout.featureCount(model.shape.width) &&
        classes.fingerprint == fingerprintOf(inquiry, model))
        return;
    const QString flag = classes.modelName.isEmpty() ? QString() : " (--model " + classes.modelName + ')';
    throw makeError(Error::Code::Model, name,
                    QString("These classes were taught on another model, %1. The weights of %2 differ from it.")
                        .arg(classes.modelTitle, model.title),
                    "Choose that model" + flag + ", or teach the classes again on this one.");
}

void requireClasses(const LoadedModel& model)
{
    if (model.shape.classes == 0)
        throw makeError(Error::Code::Model, model.title,
                        "This model has no classes, so it predicts nothing and has no answer to explain.",
                        "Look at its attention, teach it classes, or choose a classifier such as ViT-B/16.");
}

std::shared_ptr<const Labels> labelsOf(Inquiry& inquiry, const LoadedModel& model, const QString& file)
{
    return inquiry.now(cacheKey("labels", model.key, fileKey(file)), [&](Inquiry&) {
        return chooseLabels(model.model->readout.labels, file, model.untaught != nullptr);
    });
}

std::shared_ptr<const Run> wantRun(Inquiry& inquiry, const RunSpec& spec)
{
    auto photo = wantPhoto(inquiry, spec.photo);
    const auto right = spec.joinedPhoto.isEmpty() ? photo : wantPhoto(inquiry, spec.joinedPhoto);
    const auto model = wantModel(inquiry, spec);
    if (!photo || !right || !model)
        return {};
    if (!spec.joinedPhoto.isEmpty()) {
        const QString joined = cacheKey("joined", photo->key, right->key);
        photo = inquiry.now(joined, [&](Inquiry&) { return Photo{joined, joinPhotos(photo->pixels, right->pixels)}; });
    }
    const auto labels = labelsOf(inquiry, *model, spec.labels);
    const Size size = chosenInputSize(model->shape, spec.inputSize, {photo->pixels.width(), photo->pixels.height()});
    QString key = cacheKey("run", photo->key, model->key, size.width, size.height, fileKey(spec.labels));
    for (const Field& each : fields())
        if (each.group == Field::Group::Experiment)
            key += cacheKey(each.name, each.get({spec}));
    return inquiry.want(key, [=](Inquiry& waiting) {
        const auto trace =
            std::make_shared<const Trace>(*model->model, modelInput(*model, photo->pixels, spec.inputSize),
                                          TraceOptions{.experiments = spec.experiments}, waiting.progress());
        const Vector& logits = trace->output().logits;
        return Run{key, spec, model, photo, labels, trace, trace->geometry(), softmax({logits.begin(), logits.end()})};
    });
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
