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

QJsonArray rankedClasses(const Vector& logits, Scoring scoring, const Labels& labels, int top)
{
    QJsonArray ranked;
    for (const Prediction& prediction : topPredictions({logits.begin(), logits.end()}, scoring, labels, top))
        ranked << QJsonObject{{"index", prediction.index},
                              {"label", labels.full[prediction.index]},
                              {"probability", scoring == Scoring::Raw ? QJsonValue() : prediction.score},
                              {"score", prediction.score},
                              {"logit", logits[prediction.index]}};
    return ranked;
}

int classify(const Arguments& arguments)
{
    const QStringList photos = arguments.photos();
    const RunSpec spec = arguments.scene().run;
    const int top = arguments.count("top", 5, 1'000'000);

    Warnings warnings;
    const QImage joined = spec.joinedPhoto.isEmpty() ? QImage() : loadPhoto(spec.joinedPhoto, &warnings);
    printWarnings(warnings);

    // Each photo is decoded while the model loads, or while it reads the photo before.
    const auto decode = [&](int index) {
        return index < photos.size() ? std::async(std::launch::async,
                                                  [joined, path = photos[index]] {
                                                      Photo photo;
                                                      photo.pixels = loadPhoto(path, &photo.warnings);
                                                      if (!joined.isNull())
                                                          photo.pixels = joinPhotos(photo.pixels, joined);
                                                      return photo;
                                                  })
                                     : std::future<Photo>();
    };
    std::future<Photo> next = decode(0);

    Cache cache;
    CacheAccess access(cache);
    const auto model = prepareClassifier(access, spec);
    const Scoring scoring = model->shape.scoring;
    const auto labels = labelsOf(access, *model, spec.labels);

    QJsonArray results;
    ProgressLine progress("Classifying");
    const auto classifyOne = [&](int i) {
        const Photo photo = std::exchange(next, decode(i + 1)).get();
        printWarnings(photo.warnings);
        ModelInput input = modelInput(*model, photo.pixels, spec.inputSize);
        ExperimentHooks experiments(spec.experiments);
        const QJsonArray ranked =
            rankedClasses(forward(*model->model, std::move(input), {&experiments}).logits, scoring, *labels, top);
        if (arguments.has("json")) {
            results << QJsonObject{{"image", photos[i]}, {"predictions", ranked}};
            return;
        }
        progress.clear();
        printLine(printable(photos[i]));
        for (const QJsonValue entry : ranked)
            printLine(classScoreText(entry["score"].toDouble(), scoring).rightJustified(8) + "  " +
                      printable(entry["label"].toString()));
    };
    const int status = runBatch(progress, int(photos.size()), classifyOne, [&](int i, const Error& error) {
        results << QJsonObject{{"image", photos[i]},
                               {"error", QJsonObject{{"code", error.codeName()}, {"message", error.what()}}}};
    });
    if (arguments.has("json"))
        printJson({{"model", spec.model}, {"scores", scoringName(scoring)}, {"results", results}});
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
