#include "gui/engine/training/TrainedModel.h"
#include "gui/views/PlaybackAxis.h"

namespace vitrine {
namespace {

std::vector<int> snapshotSteps(const Run& run)
{
    std::vector<int> steps;
    if (run.model->trained)
        for (const Snapshot& snapshot : run.model->trained->snapshots)
            steps.push_back(snapshot.step);
    return steps;
}

class TrainingAxis : public PlaybackAxis {
public:
    QString name(const Scene&) const override { return "Step"; }
    int tickMilliseconds() const override { return 250; }

    QStringList stops(const Run& run) const override
    {
        QStringList labels;
        for (const int step : snapshotSteps(run))
            labels << QString::number(step);
        return labels;
    }

    int stopOf(const Scene& scene, const Selection&, const Run& run) const override
    {
        const std::vector<int> steps = snapshotSteps(run);
        return int(std::ranges::upper_bound(steps, scene.run.snapshot.value_or(lastSnapshot)) - steps.begin()) - 1;
    }

    void goTo(Scene& scene, const Run& run, int stop) const override
    {
        // The run on screen may still be that of the model before.
        if (run.model->trained && run.spec.model == scene.run.model)
            scene.run.snapshot = snapshotSteps(run).at(stop);
    }

    /// A large snapshot takes longer than a tick to load, and moving on would cancel that.
    bool advance(Scene& scene, const Selection& at, const Run& run) const override
    {
        return run.spec.snapshot != scene.run.snapshot || PlaybackAxis::advance(scene, at, run);
    }

    Frames frames(const Selection&, const Run& run) const override
    {
        constexpr int resting = 4; // on the finished model
        const std::vector<int> steps = snapshotSteps(run);
        const int count = int(steps.size());
        return {count + resting, count > 8 ? tickMilliseconds() : PlaybackAxis::tickMilliseconds(),
                [=](Scene& scene, int frame) { scene.run.snapshot = steps[std::min(frame, count - 1)]; }};
    }
};

} // namespace

const PlaybackAxis* trainingAxis()
{
    static const TrainingAxis axis;
    return &axis;
}

bool movesThroughTraining(const Scene& scene)
{
    return scene.run.snapshot && !scene.figure.holdsSnapshot && scene.kind() != SceneKind::Text;
}

} // namespace vitrine
