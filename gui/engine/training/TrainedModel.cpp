#include "gui/engine/training/TrainedModel.h"

#include "gui/scene/Scene.h"
#include "gui/scene/Text.h"

namespace vitrine {

std::shared_ptr<const TrainedModel> readTrainedModel(const QString& path, std::optional<int> step, Warnings& warnings)
{
    std::optional<TrainingHistory> history;
    try {
        history = readTrainingHistory(path);
    } catch (const Error& error) {
        if (step)
            throw;
        warnings.push_back({error.subject(), error.cause(), "The model is shown without its snapshots."});
    }
    if (!history && step)
        throw makeError(Error::Code::Usage, path, "This model was not trained in Vitrine, so it has no snapshots.",
                        "Leave out --snapshot, or name a folder that “vitrine train” wrote.");
    if (!history)
        return {};

    TrainedModel trained{*history, snapshotsOf(path)};
    const int wanted = step.value_or(lastSnapshot) == lastSnapshot ? trained.snapshots.back().step : step.value_or(0);
    const auto found = std::ranges::find(trained.snapshots, wanted, &Snapshot::step);
    if (found == trained.snapshots.end()) {
        QStringList steps;
        for (const Snapshot& snapshot : trained.snapshots)
            steps << QString::number(snapshot.step);
        throw makeError(Error::Code::Usage, path, QString("This model has no snapshot of step %1.").arg(wanted),
                        "Choose one of " + steps.join(", ") + '.');
    }
    trained.chosen = int(found - trained.snapshots.begin());
    return std::make_shared<const TrainedModel>(std::move(trained));
}

} // namespace vitrine
