#include "core/analysis/PatchMap.h"
#include "core/model/Cost.h"
#include "core/model/ExperimentHooks.h"
#include "core/model/Forward.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/engine/models/Run.h"
#include "gui/figures/drawing/Type.h"

#include <QJsonArray>

#include <future>

namespace vitrine {
namespace {

QJsonArray rankedClasses(const Vector& logits, const Labels& labels, int top)
{
    QJsonArray ranked;
    for (const Prediction& prediction : topPredictions(softmax({logits.begin(), logits.end()}), labels, top))
        ranked << QJsonObject{{"index", prediction.index},
                              {"label", labels.full[prediction.index]},
                              {"probability", prediction.probability},
                              {"logit", logits[prediction.index]}};
    return ranked;
}

int classify(const Arguments& arguments)
{
    const QStringList photos = arguments.photos();
    const RunSpec spec = arguments.scene().run;
    const int top = arguments.count("top", 5, 1'000'000);

    const QImage joined = spec.joinedPhoto.isEmpty() ? QImage() : loadPhoto(spec.joinedPhoto);

    // Each photo is decoded while the model loads, or while it reads the photo before.
    const auto decode = [&](int index) {
        return index < photos.size() ? std::async(std::launch::async,
                                                  [joined, path = photos[index]] {
                                                      const QImage photo = loadPhoto(path);
                                                      return joined.isNull() ? photo : joinPhotos(photo, joined);
                                                  })
                                     : std::future<QImage>();
    };
    std::future<QImage> next = decode(0);

    ensureModel(spec.model);
    Cache cache;
    CacheAccess access(cache);
    const auto model = tryGetModel(access, spec);
    requireClasses(*model);
    checkExperiments(spec.experiments, model->shape);
    checkInputSize(model->shape, chosenInputSize(model->shape, spec.inputSize, {1, 1}));
    const auto labels = labelsOf(access, *model, spec.labels);

    QJsonArray results;
    ProgressLine progress("Classifying");
    const auto classifyOne = [&](int i) {
        ModelInput input = modelInput(*model, std::exchange(next, decode(i + 1)).get(), spec.inputSize);
        ExperimentHooks experiments(spec.experiments);
        const QJsonArray ranked =
            rankedClasses(forward(*model->model, std::move(input), {&experiments}).logits, *labels, top);
        if (arguments.has("json")) {
            results << QJsonObject{{"image", photos[i]}, {"predictions", ranked}};
            return;
        }
        progress.clear();
        printLine(printable(photos[i]));
        for (const QJsonValue entry : ranked)
            printLine(probabilityText(entry["probability"].toDouble()).rightJustified(8) + "  " +
                      printable(entry["label"].toString()));
    };
    const int status = runBatch(progress, int(photos.size()), classifyOne, [&](int i, const Error& error) {
        results << QJsonObject{{"image", photos[i]},
                               {"error", QJsonObject{{"code", error.codeName()}, {"message", error.what()}}}};
    });
    if (arguments.has("json"))
        printJson({{"model", spec.model}, {"results", results}});
    return status;
}

} // namespace

const Command& classifyCommand()
{
    static const Command command{"classify",
                                 "IMAGE...",
                                 "Print what the model predicts for each photo.",
                                 settingsIn({Setting::Group::Run, Setting::Group::Experiment}),
                                 {{"top", "How many classes (default: 5).", "K"}, jsonOption()},
                                 classify};
    return command;
}

} // namespace vitrine
