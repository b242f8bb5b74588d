#include "core/model/ExperimentHooks.h"
#include "core/model/Forward.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/VideoOptions.h"
#include "gui/draw/Type.h"
#include "gui/engine/models/Run.h"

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

/// A photo, or a frame of a video.
struct ClassifiedPicture {
    QString path;
    std::shared_ptr<VideoFile> video; ///< Until the frame has been read.
    int frame = 0;
    double seconds = 0;
    std::optional<Error> error; ///< Of a video that could not be opened.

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
        if (!isVideo(path)) {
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

Photo readPicture(const ClassifiedPicture& picture, const QImage& joined, const PhotoOptions& options)
{
    if (picture.error)
        throw Error(*picture.error);
    Photo photo;
    photo.pixels =
        picture.video ? picture.video->read(picture.frame) : loadPhoto(picture.path, &photo.warnings, options);
    if (!joined.isNull())
        photo.pixels = joinPhotos(photo.pixels, joined);
    return photo;
}

int classify(const Arguments& arguments)
{
    const QStringList photos = arguments.photos();
    const RunSpec spec = arguments.scene().run;
    const int top = arguments.count("top", 5, 1'000'000);

    Warnings warnings;
    const QImage joined =
        spec.joinedPhoto.isEmpty() ? QImage() : loadPhoto(spec.joinedPhoto, &warnings, spec.photoOptions());
    printWarnings(warnings);

    std::vector<ClassifiedPicture> pictures = picturesOf(photos, frameRangeOf(arguments));
    // Each photo is decoded while the model loads, or while it reads the photo before.
    const auto decode = [&](int index) {
        if (index >= std::ssize(pictures))
            return std::future<Photo>();
        auto photo = std::async(std::launch::async, readPicture, pictures[index], joined,
                                photos.size() > 1 ? spec.optionsForMany() : spec.photoOptions());
        pictures[index].video.reset();
        return photo;
    };
    std::future<Photo> next = decode(0);

    Cache cache;
    CacheAccess access(cache);
    const auto model = prepareClassifier(access, spec);
    const Scoring scoring = model->shape.scoring;
    const auto labels = labelsOf(access, *model, spec.labels);
    if (model->words && model->shape.classes == 1 && scoring == Scoring::Softmax)
        printWarnings({{"--word", "A word alone always gets 100%.", "Give --word once for each of several."}});

    QJsonArray results;
    ProgressLine progress("Classifying");
    const auto classifyOne = [&](int i) {
        if (pictures[i].frame > 0) // Frames that are read out of order are slow.
            next.wait();
        const Photo photo = std::exchange(next, decode(i + 1)).get();
        printWarnings(photo.warnings);
        ModelInput input = modelInput(*model->model, photo.pixels, spec.inputSize);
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
    };
    const int status = runBatch(progress, int(pictures.size()), classifyOne, [&](int i, const Error& error) {
        QJsonObject result = pictures[i].json();
        result["error"] = QJsonObject{{"code", error.codeName()}, {"message", error.what()}};
        results << result;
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
