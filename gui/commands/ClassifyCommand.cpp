#include "core/model/ExperimentHooks.h"
#include "core/model/Forward.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/VideoOptions.h"
#include "gui/draw/Type.h"
#include "gui/engine/PhotoChanges.h"
#include "gui/engine/models/Run.h"

#include <QJsonArray>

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

/// A photo, or a frame of a video.
struct ClassifiedPicture {
    QString path;
    std::shared_ptr<VideoFile> video; ///< The video stays open until the frame has been read.
    int frame = 0;
    double seconds = 0;
    std::optional<Error> error; ///< This is set for a video that could not be opened.

    QJsonObject json() const
    {
        return frame > 0 ? QJsonObject{{"image", path}, {"frame", frame}, {"seconds", seconds}}
                         : QJsonObject{{"image", path}};
    }
    QString title() const
    {
        return printable(path) + (frame > 0 ? QString(", frame %1 at %2 s").arg(frame).arg(seconds, 0, 'f', 3) : "");
    }
};

std::vector<ClassifiedPicture> picturesOf(const QStringList& paths, const FrameRange& range)
{
    std::vector<ClassifiedPicture> pictures;
    for (const QString& path : paths) {
        if (!Source{path}.isVideo()) {
            pictures.push_back({path});
            continue;
        }
        try {
            const auto video = std::make_shared<VideoFile>(path);
            printWarnings(video->warnings());
            for (const int frame : range.in(*video))
                pictures.push_back({path, video, frame, video->secondsAt(frame)});
        } catch (const Error& error) {
            pictures.push_back({.path = path, .error = error});
        }
    }
    return pictures;
}

QImage readPicture(ClassifiedPicture& picture, const PhotoOptions& options, Warnings& warnings)
{
    if (picture.error)
        throw Error(*picture.error);
    const auto video = std::exchange(picture.video, nullptr);
    return video ? video->read(picture.frame) : loadPhoto(picture.path, &warnings, options);
}

int classify(const Arguments& arguments)
{
    const QStringList photos = arguments.photos();
    const RunSpec spec = arguments.scene().run;
    const int top = arguments.count("top", 5, 1'000'000);

    Cache cache;
    CacheAccess access(cache);
    const PhotoChanges changes = tryGetPhotoChanges(access, spec).value();
    printWarnings(access.warnings());
    std::vector<ClassifiedPicture> pictures = picturesOf(photos, frameRangeOf(arguments));

    std::shared_ptr<const LoadedModel> model;
    std::shared_ptr<const Labels> labels;
    Scoring scoring{};
    QJsonArray results;
    PhotoBatch batch{std::ssize(pictures)};
    batch.read = [&](int i, Warnings& warnings) {
        const QImage pixels =
            readPicture(pictures[i], photos.size() > 1 ? spec.optionsForMany() : spec.photoOptions(), warnings);
        return changes.applyTo(pixels);
    };
    batch.prepare = [&] {
        model = prepareClassifier(access, spec);
        scoring = model->shape.scoring;
        labels = labelsOf(access, *model, spec.labels);
        if (model->words && model->shape.classes == 1 && scoring == Scoring::Softmax)
            printWarnings({{"--word", "A word alone always gets 100%.", "Give --word once for each of several."}});
    };
    batch.failed = [&](int i, const Error& error) {
        QJsonObject result = pictures[i].json();
        result["error"] = QJsonObject{{"code", error.codeName()}, {"message", error.what()}};
        results << result;
    };
    ProgressLine progress("Classifying");
    const int status = runBatch(progress, batch, [&](int i, const QImage& pixels) {
        ModelInput input = modelInput(*model->model, pixels, spec.inputSize);
        ExperimentHooks experiments(spec.experiments);
        const QJsonArray ranked =
            rankedClasses(predict(*model->model, std::move(input), {&experiments}).logits, scoring, *labels, top);
        if (arguments.has("json")) {
            QJsonObject result = pictures[i].json();
            result["predictions"] = ranked;
            results << result;
            return;
        }
        progress.clear();
        printLine(pictures[i].title());
        for (const QJsonValue entry : ranked)
            printLine(classScoreText(entry["score"].toDouble(), scoring).rightJustified(8) + "  " +
                      printable(entry["label"].toString()));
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
                                 "Print what the model predicts for each photo, or each frame of a video.",
                                 settingsIn({Setting::Group::Run, Setting::Group::Experiment}),
                                 withFrameRange({{"top", "How many classes (default: 5).", "K"}, jsonOption()}),
                                 classify};
    return command;
}

} // namespace vitrine
