#include "gui/engine/training/TrainingHistory.h"

#include "gui/io/SafeFile.h"
#include "gui/scene/Text.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

#include <numeric>

namespace vitrine {
namespace {

const QString trainingFormat = "vitrine-training";

} // namespace

double TrainingHistory::epochLoss(int epoch) const
{
    const int first = epoch * stepsPerEpoch;
    const int end = std::min(steps(), first + stepsPerEpoch);
    return std::accumulate(losses.begin() + first, losses.begin() + end, 0.0) / (end - first);
}

QJsonObject historyJson(const TrainingHistory& history)
{
    QJsonArray losses, points;
    for (const float loss : history.losses)
        losses << loss;
    for (const TrainingPoint& point : history.points)
        points << QJsonObject{{"step", point.step},
                              {"accuracy", point.accuracy ? QJsonValue(*point.accuracy) : QJsonValue()},
                              {"snapshot", point.hasSnapshot}};
    return {{"format", trainingFormat},
            {"version", 1},
            {"base_model", history.baseModel},
            {"base_fingerprint", history.baseFingerprint},
            {"steps_per_epoch", history.stepsPerEpoch},
            {"planned_steps", history.plannedSteps},
            {"training_images", history.trainingPhotos},
            {"held_out_images", history.heldOutPhotos},
            {"losses", losses},
            {"points", points}};
}

TrainingHistory historyFromJson(const QJsonObject& json)
{
    TrainingHistory history{json["base_model"].toString(), std::max(1, json["steps_per_epoch"].toInt()),
                            json["planned_steps"].toInt(), json["training_images"].toInt(),
                            json["held_out_images"].toInt()};
    history.baseFingerprint = json["base_fingerprint"].toString();
    for (const QJsonValue loss : json["losses"].toArray())
        history.losses.push_back(float(loss.toDouble()));
    for (const QJsonValue point : json["points"].toArray()) {
        const QJsonValue accuracy = point["accuracy"];
        const int step = point["step"].toInt(-1);
        if (step <= history.steps() && step > (history.points.empty() ? -1 : history.points.back().step))
            history.points.push_back({step, accuracy.isDouble() ? std::optional(accuracy.toDouble()) : std::nullopt,
                                      point["snapshot"].toBool()});
    }
    return history;
}

std::optional<TrainingHistory> readTrainingHistory(const QString& folder)
{
    const QString path = folder + '/' + trainingHistoryName;
    if (!QFileInfo(literalPath(path)).isFile())
        return std::nullopt;
    const QByteArray bytes = readFile(path, 100'000'000);
    if (!bytes.contains(trainingFormat.toUtf8())) // Another program's file of that name.
        return std::nullopt;
    const QJsonObject json = QJsonDocument::fromJson(bytes).object();
    if (json["format"] != trainingFormat || json["version"] != 1)
        throw makeError(Error::Code::Read, path, "This history is damaged, or from a newer version of Vitrine.",
                        "Move it away: the model works without it.");
    return historyFromJson(json);
}

QString snapshotFolder(const QString& folder, int step)
{
    return folder + "/snapshots/step-" + QString::number(step).rightJustified(6, '0');
}

std::vector<Snapshot> snapshotsOf(const QString& folder)
{
    const std::optional<TrainingHistory> history = readTrainingHistory(folder);
    if (!history)
        return {};
    std::vector<Snapshot> snapshots;
    Snapshot last{history->steps(), std::nullopt, folder};
    for (const TrainingPoint& point : history->points) {
        const QString model = snapshotFolder(folder, point.step);
        if (point.step == last.step)
            last.accuracy = point.accuracy;
        else if (point.hasSnapshot && QFileInfo(literalPath(model)).isDir())
            snapshots.push_back({point.step, point.accuracy, model});
    }
    snapshots.push_back(last);
    return snapshots;
}

} // namespace vitrine
