#include "core/analysis/PatchMap.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/DataSetOptions.h"
#include "gui/commands/Interruption.h"
#include "gui/draw/Type.h"
#include "gui/engine/teaching/PlacePictures.h"
#include "gui/engine/teaching/Teacher.h"
#include "gui/engine/training/TrainingRun.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/SettingText.h"
#include "gui/scene/Text.h"

#include <QJsonArray>

namespace vitrine {
namespace {

const QStringList optimizerNames{"sgd", "adamw"};      // OptimizerKind indexes this.
const QStringList scheduleNames{"cosine", "constant"}; // Schedule indexes this.

double trainingNumber(const Arguments& arguments, const QString& flag, double otherwise,
                      const std::function<bool(double)>& isValid, const QString& range)
{
    if (!arguments.has(flag))
        return otherwise;
    bool isNumber = false;
    const double value = arguments.value(flag).toDouble(&isNumber);
    if (!isNumber || !isValid(value))
        arguments.refuse(QString("--%1 takes a number %2, not “%3”.").arg(flag, range, arguments.value(flag)));
    return value;
}

/// All but the classes.
TrainingPlan trainingPlanOf(const Arguments& arguments)
{
    TrainingPlan plan{.output = arguments.output(), .base = arguments.scene().run};
    if (arguments.has("from-scratch")) {
        plan.fromScratch = SmallVit();
        for (const Setting& each : arguments.given())
            if (!contains({setting::inputSize, setting::levels, setting::bands}, each))
                arguments.refuse("--from-scratch builds a new model, so it takes no --" + each.flag + '.');
    }
    if (arguments.has("epochs") && arguments.has("steps"))
        arguments.refuse("Give either --epochs or --steps.");
    const auto fromZero = [&](const QString& flag, int otherwise, int highest) {
        return arguments.has(flag) ? parseCount(flag, arguments.value(flag), 0, highest) : otherwise;
    };
    plan.epochs = arguments.count("epochs", 0, 10'000);
    plan.steps = arguments.count("steps", 0, 1'000'000);
    plan.batch = arguments.count("batch", 0, maxTeachingPhotos);
    plan.learningRate = trainingNumber(
        arguments, "learning-rate", 0, [](double rate) { return rate > 0 && std::isfinite(rate); }, "above 0");
    plan.holdOut = trainingNumber(
        arguments, "hold-out", plan.holdOut, [](double share) { return share >= 0 && share < 1; }, "from 0 to below 1");
    if (arguments.has("optimizer"))
        plan.optimizer = OptimizerKind(parseChoice("optimizer", arguments.value("optimizer"), optimizerNames));
    if (arguments.has("schedule"))
        plan.schedule = Schedule(parseChoice("schedule", arguments.value("schedule"), scheduleNames));
    plan.replaces = arguments.has("replace");
    plan.shifts = !arguments.has("no-augment");
    plan.flips = arguments.has("flips");
    if (plan.flips && (!plan.shifts || arguments.has("no-flips")))
        arguments.refuse("--flips cannot be given with --no-flips or --no-augment.");
    plan.seed = fromZero("seed", 0, std::numeric_limits<int>::max());
    plan.snapshotBytes = qint64(1'000'000) * fromZero("snapshot-space", 100, 1'000'000);
    return plan;
}

QString optimizerName(const TrainingPlan& plan)
{
    return optimizerNames[int(plan.optimizer.value_or(OptimizerKind::Sgd))];
}

void printEstimate(const TrainingEstimate& estimate)
{
    const TrainingPlan& plan = estimate.plan;
    printNote(QString("Training on %1 photos at %2 px, with %3 held out: %4 of %5 photos, by %6 at a rate of %7.")
                  .arg(estimate.trainingPhotos)
                  .arg(estimate.shape.inputSize.width)
                  .arg(estimate.heldOutPhotos)
                  .arg(QString::number(plan.steps) + (plan.steps == 1 ? " step" : " steps"))
                  .arg(plan.batch)
                  .arg(optimizerName(plan))
                  .arg(plan.learningRate));
    if (!plan.fromScratch && !estimate.mayFitHeadFirst)
        printNote("Since you gave the rate, the new head starts at zero, and is not fitted first.");
    printNote(QString("It will take about %1, %2 of memory and up to %3 of disk.")
                  .arg(durationText(estimate.seconds), sizeText(estimate.memoryBytes), sizeText(estimate.diskBytes)));
    printNote("If it is interrupted, the same command goes on from the last finished epoch.");
    if (readTrainingHistory(literalPath(plan.output)))
        printNote("When it ends, it replaces the model that is in " + printable(plan.output) + '.');
}

/// On standard error: a line for each epoch, and one now and then during a long one.
class TrainingReport {
public:
    void show(const TrainingHistory& history, double secondsLeft)
    {
        const int steps = history.steps();
        if (!m_clock.isValid()) {
            m_clock.start();
            if (steps > 0)
                printNote(QString("Resuming the interrupted run after step %1.").arg(steps));
            return;
        }
        const bool isLast = steps == history.plannedSteps;
        const bool endsEpoch = isLast || steps % history.stepsPerEpoch == 0;
        if (!isLast && m_clock.elapsed() < (endsEpoch ? 1000 : 10'000))
            return;
        m_clock.restart();
        const int epoch = (steps - 1) / history.stepsPerEpoch;
        QString line = QString("Epoch %1 of %2, step %3 of %4: loss %5")
                           .arg(epoch + 1)
                           .arg((history.plannedSteps - 1) / history.stepsPerEpoch + 1)
                           .arg(steps)
                           .arg(history.plannedSteps)
                           .arg(history.epochLoss(epoch), 0, 'g', 3);
        if (const std::optional<double> accuracy = history.points.back().accuracy; accuracy && endsEpoch)
            line += ", held-out accuracy " + QString::number(100 * *accuracy, 'f', 1) + '%';
        printNote(line + (isLast ? "." : ", " + durationText(secondsLeft) + " left."));
    }

private:
    QElapsedTimer m_clock;
};

QJsonObject trainingJson(const TrainingEstimate& estimate, const TrainingResult& result)
{
    const TrainingPlan& plan = estimate.plan;
    const TrainingHistory& history = result.history;
    QJsonArray labels, losses;
    for (const PhotoClass& each : plan.classes)
        labels << each.name;
    for (int epoch = 0; epoch * history.stepsPerEpoch < history.steps(); ++epoch)
        losses << history.epochLoss(epoch);
    const std::optional<double> accuracy = history.points.back().accuracy;
    return {{"model", plan.fromScratch ? QJsonValue() : plan.base.model},
            {"output", result.output},
            {"labels", labels},
            {"images", history.trainingPhotos},
            {"held_out", history.heldOutPhotos},
            {"steps", history.steps()},
            {"resumed_at", result.resumedAt},
            {"batch", plan.batch},
            {"optimizer", optimizerName(plan)},
            {"learning_rate", plan.learningRate},
            {"epoch_losses", losses},
            {"held_out_accuracy", accuracy ? QJsonValue(*accuracy) : QJsonValue()},
            {"diverged", result.divergence.has_value()},
            {"step_ms", result.stepMilliseconds.empty() ? QJsonValue() : percentile(result.stepMilliseconds, 0.5)}};
}

int trainModel(const Arguments& arguments)
{
    TrainingPlan plan = trainingPlanOf(arguments);
    if (arguments.folder() == placePictures)
        plan.epochs = arguments.count("epochs", plan.fromScratch ? placePicturesEpochs : 0, 10'000);
    const DataSet data = openDataSet(arguments, arguments.folder(), DataPurpose::Learning);
    plan.classes = data.chosen.classes;
    if (!arguments.has("hold-out"))
        plan.validation = data.validation.classes;
    checkTeachable(plan.classes);
    checkTrainingOutput(plan);
    if (!plan.validation.empty())
        printNote(QString("Validating on the split “%1”.").arg(printable(data.validation.name)));
    if (!plan.fromScratch)
        ensureModel(plan.base.model);
    const TrainingEstimate estimate = estimateTraining(plan);
    printEstimate(estimate);
    if (arguments.has("restart"))
        discardInterruptedTraining(plan.output);

    const Interruption interruption;
    ProgressLine reading("Reading photos");
    TrainingReport report;
    int failed = 0;
    const auto photoFailed = [&](const Error& error) {
        reading.clear();
        printError(error);
        ++failed;
    };
    const auto stepped = [&](const TrainingHistory& history, const Model&, double secondsLeft) {
        reading.clear();
        report.show(history, secondsLeft);
    };
    const auto fitsHead = [&] { reading.setLabel("Fitting the new head first"); };
    const TrainingResult result = train(plan, {reading.progress(), photoFailed, printWarnings, fitsHead, stepped});

    if (result.divergence)
        printError(*result.divergence);
    if (arguments.has("json")) {
        QJsonObject json = trainingJson(estimate, result);
        json["failed"] = failed;
        json["skipped"] = data.skipped;
        json["split"] = data.chosen.name.isEmpty() ? QJsonValue() : data.chosen.name;
        json["validation_split"] = plan.validation.empty() ? QJsonValue() : data.validation.name;
        printJson(json);
    } else {
        if (const std::optional<double> accuracy = result.history.points.back().accuracy)
            printLine(QString("Held-out accuracy: %1% of %2 photos")
                          .arg(100 * *accuracy, 0, 'f', 1)
                          .arg(result.history.heldOutPhotos));
        printLine(result.output);
    }
    return failed > 0 || result.divergence ? 1 : 0;
}

} // namespace

const Command& trainCommand()
{
    static const Command command{
        "train",
        "FOLDER -o MODEL_FOLDER",
        "Fine-tune a whole model, or train a small ViT, on a folder or zip of labelled photos.\n"
        "sample:places stands for built-in pictures, which a small ViT learns in about a minute.\n"
        "After an interruption, the same command resumes from the last finished epoch.",
        learningSettings(),
        withDataSetOptions(
            {outputOption("The folder to write, which transformers or timm loads too."),
             {"from-scratch", "Train a small ViT from random weights, at 32 px unless --input-size says otherwise."},
             {"epochs", "Passes over the photos (default: 3, or 10 from scratch; more for few photos).", "N"},
             {"steps", "Batches to train on, in place of --epochs.", "N"},
             {"batch", "Photos in a step (default: 20, or 64 from scratch).", "N"},
             {"learning-rate", "The highest rate. With it, the new head always starts at zero.", "R"},
             {"optimizer", "sgd or adamw (default: sgd, or adamw from scratch).", "NAME"},
             {"schedule", "cosine (the default) or constant.", "NAME"},
             {"no-augment", "Do not shift the photos."},
             {"flips", "Mirror half of the photos, where no class depends on left and right."},
             {"no-flips", "Do not mirror them, which is the default."},
             {"hold-out",
              "The share of each class to test on and not train on (default: the validation split, or 0.1).", "SHARE"},
             {"seed", "Decides the new weights, the held-out photos and the order (default: 0).", "N"},
             {"snapshot-space", "The most disk for snapshots of the model as it learns (default: 100).", "MB"},
             {"restart", "Discard an interrupted run instead of resuming it."},
             replaceOption("a model of other classes, or one from elsewhere"),
             jsonOption()}),
        trainModel};
    return command;
}

} // namespace vitrine
