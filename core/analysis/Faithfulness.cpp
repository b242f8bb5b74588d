#include "core/analysis/Faithfulness.h"

#include "core/model/ExperimentHooks.h"
#include "core/model/Trace.h"

#include <cmath>
#include <numeric>

namespace vitrine {
namespace {

std::vector<float> logitsFrom(const Model& model, const Trace& trace, int layer, const Experiments& experiments,
                              const Progress& progress)
{
    ExperimentHooks hooks(experiments);
    const Vector logits =
        readOut(model, encode(model, trace.hidden(layer), layer, trace.layers(), {&hooks}, progress)).logits;
    return {logits.begin(), logits.end()};
}

} // namespace

PatchSet missingPatches(const std::vector<int>& order, int step, bool inserting)
{
    const auto count = std::size_t(std::nearbyint(double(step * order.size()) / curveSteps));
    PatchSet missing(order.size(), inserting);
    for (std::size_t i = 0; i < count; ++i)
        missing[order[i]] = !inserting;
    return missing;
}

std::vector<float> logitsWithout(const Model& model, const Trace& trace, const PatchSet& missing,
                                 const Progress& progress)
{
    // The trace's input is already masked and shuffled.
    Experiments experiments = trace.experiments();
    experiments.shuffleSeed.reset();
    experiments.masked.clear();
    for (int i = 0; i < int(missing.size()); ++i)
        if (missing[i])
            experiments.masked.push_back(trace.geometry().grid().patch(i));
    ExperimentHooks hooks(experiments);
    const Vector logits = forward(model, trace.input(), {&hooks}, progress).logits;
    return {logits.begin(), logits.end()};
}

std::vector<float> logitsSkipping(const Model& model, const Trace& trace, int layer, const Progress& progress)
{
    Experiments experiments = trace.experiments();
    experiments.skippedLayers.push_back(layer);
    return logitsFrom(model, trace, layer, experiments, progress);
}

std::vector<float> logitsMuting(const Model& model, const Trace& trace, HeadId head, const Progress& progress)
{
    Experiments experiments = trace.experiments();
    experiments.mutedHeads.push_back(head);
    return logitsFrom(model, trace, head.layer, experiments, progress);
}

double areaUnder(const std::vector<float>& curve)
{
    return (std::accumulate(curve.begin(), curve.end(), 0.0) - (curve.front() + curve.back()) / 2) /
           double(curve.size() - 1);
}

} // namespace vitrine
