#include "core/analysis/Explanation.h"
#include "core/analysis/PatchMap.h"
#include "core/base/Parallel.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/kernels/Cpu.h"
#include "core/model/Backward.h"
#include "core/model/Summations.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/engine/models/Run.h"
#include "gui/scene/Text.h"
#include "gui/views/Selection.h"

namespace vitrine {
namespace {

/// After one run that is not counted. `before` is not counted either.
double medianMilliseconds(const QString& label, int runs, const std::function<void()>& work,
                          const std::function<void()>& before = {})
{
    ProgressLine progress(label);
    std::vector<float> times;
    for (int run = 0; run <= runs; ++run) {
        progress.show(run, runs + 1);
        if (before)
            before();
        QElapsedTimer clock;
        clock.start();
        work();
        if (run > 0)
            times.push_back(float(clock.nsecsElapsed()) / 1e6F);
    }
    return percentile(times, 0.5);
}

int bench(const Arguments& arguments)
{
    if (!arguments.operands().isEmpty())
        arguments.refuse("bench takes no photo.");
    const RunSpec spec = arguments.scene().run;
    const int runs = arguments.count("runs", 10, 10'000);
    const auto path = toPath(ensureModel(spec.model));

    std::shared_ptr<const Model> model;
    const double load = medianMilliseconds(
        "Loading", std::min(runs, 3),
        [&] { model = std::make_shared<Model>(loadModel(path, loadOptionsOf(spec, false))); }, [&] { model.reset(); });
    printWarnings(standingWarnings(model->warnings, spec, false));
    Cache cache;
    CacheAccess access(cache);
    if (!spec.classes.isEmpty()) {
        model.reset();
        model = tryGetModel(access, spec)->model;
    }
    const ModelInput input = modelInput(*model, tryGetPhoto(access, {samples()[0].path()})->pixels, spec.inputSize);
    const double forward = medianMilliseconds("Running", runs, [&] { const Trace trace(*model, input); });
    const double rate = performedFlops(*model, input.geometry) / forward / 1e6;

    QJsonObject result{{"model", spec.model},      {"tokens", model->shape.geometryAt(input.geometry, -1).tokenCount()},
                       {"load_ms", load},          {"forward_ms", forward},
                       {"gflop_per_second", rate}, {"peak_gflop_per_second", measurePeakGflops()},
                       {"threads", threadCount()}, {"cpu_target", QString::fromStdString(cpuTarget())}};
    if (model->shape.classes > 0 && model->shape.hasAttention())
        result["relevance_ms"] = medianMilliseconds("Explaining", runs, [&] {
            const Trace trace(*model, input, {.keepForBackward = true});
            relevance(backward(*model, trace, 0), input.geometry, readOutToken(model->shape));
        });
    if (arguments.has("json")) {
        printJson(result);
        return 0;
    }
    for (auto entry = result.begin(); entry != result.end(); ++entry)
        printLine(entry.key().leftJustified(23) +
                  (entry->isString() ? entry->toString() : QString::number(entry->toDouble(), 'g', 5)));
    return 0;
}

} // namespace

const Command& benchCommand()
{
    static const Command command{"bench",
                                 "",
                                 "Time the model on this computer.",
                                 settingsIn({Setting::Group::Run}),
                                 {{"runs", "How many runs to take the median of (default: 10).", "N"}, jsonOption()},
                                 bench};
    return command;
}

} // namespace vitrine
