#include "core/analysis/Faithfulness.h"

#include "core/model/ExperimentHooks.h"
#include "core/model/Shortcuts.h"
#include "core/model/Trace.h"

#include <cmath>
#include <numeric>

namespace vitrine {
namespace {

std::vector<float> logitsOf(const Output& output)
{
    return {output.logits.begin(), output.logits.end()};
}

std::vector<float> logitsFrom(const Model& model, const Trace& trace, const ConstMatrixRef& tokens, int layer,
                              const Experiments& experiments, const Progress& progress)
{
    ExperimentHooks hooks(experiments);
    return logitsOf(predictFrom(model, tokens, trace.patches(), layer, {&hooks}, progress));
}

/// Returns the experiments that blank those places of the trace's input, which is already masked and shuffled.
Experiments blanking(const Trace& trace, const PatchSet& missing)
{
    Experiments experiments = trace.experiments();
    experiments.shuffleSeed.reset();
    experiments.masked.clear();
    for (int i = 0; i < int(missing.size()); ++i)
        if (missing[i])
            experiments.masked.push_back(trace.geometry().grid().patch(i));
    return experiments;
}

/// Takes each token's row from the photo's, or from the blank's where its patch is missing.
struct FirstRowPicker : Hooks {
    const FirstRows& first;
    const PatchSet& missing;

    FirstRowPicker(const FirstRows& first, const PatchSet& missing) : first(first), missing(missing) {}

    void pick(Eigen::Index firstColumn, MatrixRef rows) const
    {
        const Eigen::Index prefix = rows.rows() - std::ssize(missing);
        for (Eigen::Index row = 0; row < rows.rows(); ++row) {
            const Matrix& source = row >= prefix && missing[row - prefix] ? first.blank : first.photo;
            rows.row(row) = source.row(row).segment(firstColumn, rows.cols());
        }
    }

    bool fillsQkv(int layer, MatrixRef qkv) override
    {
        if (layer == 0)
            pick(first.photo.cols() - qkv.cols(), qkv);
        return layer == 0;
    }
};

struct HeadOutputKeeper : Hooks {
    Matrix joined;

    void headOutput(HeadId head, MatrixRef output) override
    {
        joined.middleCols(head.head * output.cols(), output.cols()) = output;
    }
};

} // namespace

PatchSet missingPatches(const std::vector<int>& order, int step, bool inserting)
{
    // A half rounds to the even count, as in NumPy, so that the curves agree with the reference's.
    const auto count = std::size_t(std::nearbyint(double(step * order.size()) / curveSteps));
    PatchSet missing(order.size(), inserting);
    for (std::size_t i = 0; i < count; ++i)
        missing[order[i]] = !inserting;
    return missing;
}

FirstRows firstRowsOf(const Model& model, const Trace& trace)
{
    if (model.embedding.stem || model.shape.hasStages())
        return {};
    const auto withQkv = [&](const Matrix& tokens) {
        const Block& block = model.blocks.front();
        Matrix normed(tokens.rows(), tokens.cols());
        block.attentionNorm.apply(tokens, normed);
        Matrix rows(tokens.rows(), tokens.cols() + block.qkv.outputs());
        rows << tokens, block.qkv.apply(normed);
        return rows;
    };
    ExperimentHooks hooks(blanking(trace, PatchSet(trace.geometry().grid().count(), true)));
    return {withQkv(trace.hidden(0)), withQkv(embed(model, trace.input(), {&hooks}))};
}

std::vector<float> logitsWithout(const Model& model, const Trace& trace, const FirstRows& first,
                                 const PatchSet& missing, const Progress& progress)
{
    ExperimentHooks hooks(blanking(trace, missing));
    if (first.photo.size() == 0)
        return logitsOf(predict(model, trace.input(), {&hooks}, progress));

    FirstRowPicker picker(first, missing);
    Matrix tokens(first.photo.rows(), model.shape.width);
    picker.pick(0, tokens);
    return logitsOf(predictFrom(model, tokens, trace.patches(), 0, {&hooks, &picker}, progress));
}

std::vector<float> logitsSkipping(const Model& model, const Trace& trace, int layer, const Progress& progress)
{
    checkExperiments({.skippedLayers = {layer}}, model.shape);
    if (const auto& merging = model.blocks[layer].merging) {
        // The patches merge all the same.
        const Matrix merged = merging->apply(trace.hidden(layer), trace.geometryAt(layer - 1).grid());
        return logitsFrom(model, trace, merged, layer + 1, trace.experiments(), progress);
    }
    return logitsFrom(model, trace, trace.hidden(layer), layer + 1, trace.experiments(), progress);
}

std::vector<float> joinedHeadsOf(const Model& model, const Trace& trace, int layer, const Progress& progress)
{
    ExperimentHooks experiments(trace.experiments());
    HeadOutputKeeper keeper;
    keeper.joined.resize(trace.geometry().tokenCount(), model.shape.attentionWidth());
    encode(model, trace.hidden(layer), {.grid = trace.geometry().grid()}, layer, layer + 1, {&experiments, &keeper},
           progress);
    return {keeper.joined.data(), keeper.joined.data() + keeper.joined.size()};
}

std::vector<float> logitsMuting(const Model& model, const Trace& trace, HeadId head, std::vector<float> joinedHeads,
                                const Progress& progress)
{
    if (trace.experiments().skips(head.layer))
        return logitsSkipping(model, trace, head.layer, progress);
    const int d = model.shape.headWidth();
    Eigen::Map<Matrix> joined(joinedHeads.data(), trace.geometry().tokenCount(), model.shape.attentionWidth());
    // A muted head changes nothing before the projection, so the block restarts there, with that head's d columns of
    // [T, D] at zero.
    joined.middleCols(head.head * d, d).setZero();
    const bool needsOneToken = head.layer == trace.layers() - 1 && model.readout.readsFirstTokenOnly();
    const Eigen::Index rows = needsOneToken ? 1 : joined.rows();
    ExperimentHooks experiments(trace.experiments());
    const Matrix output =
        finishBlock(model, head.layer, trace.hidden(head.layer).topRows(rows), joined.topRows(rows), {&experiments});
    return logitsFrom(model, trace, output, head.layer + 1, trace.experiments(), progress);
}

double areaUnder(const std::vector<float>& curve)
{
    return (std::accumulate(curve.begin(), curve.end(), 0.0) - (curve.front() + curve.back()) / 2) /
           double(curve.size() - 1);
}

} // namespace vitrine
