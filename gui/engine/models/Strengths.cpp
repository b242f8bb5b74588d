#include "gui/engine/models/Strengths.h"

#include "core/model/ExperimentHooks.h"
#include "core/model/Forward.h"

namespace vitrine {

Matrix featuresByStrength(const Model& model, const QImage& pixels, const RunSpec& spec, Distortion kind,
                          const Progress& progress, const std::function<void(const ModelInput&)>& seen)
{
    struct Watcher : Hooks {
        void input(ModelInput& changed) override
        {
            if (seen)
                seen(changed);
        }
        std::function<void(const ModelInput&)> seen;
    } watcher;
    watcher.seen = seen;

    const Progress quiet{progress.stop};
    const auto distorted = distorterOf(model, modelInput(model, pixels, spec.inputSize), spec.distortions, kind, quiet);
    Matrix features(strengthPoints, model.readout.featureCount(model.shape.width));
    for (int point = 0; point < strengthPoints; ++point) {
        progress.report(point, strengthPoints);
        ExperimentHooks experiments(spec.experiments);
        features.row(point) =
            predict(model, distorted(strengthAt(kind, point)), {&experiments, &watcher}, quiet).features;
    }
    return features;
}

} // namespace vitrine
