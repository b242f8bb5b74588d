// The gradient of one logit, through a recorded run. BlockGradient.cpp has the steps.

#include "core/model/Backward.h"

#include "core/base/Memory.h"
#include "core/model/BlockGradient.h"
#include "core/model/ExperimentHooks.h"
#include "core/model/Stem.h"

namespace vitrine {
namespace {

class TracedValues : public ForwardValues {
public:
    /// With `firstTokenOnly`, these are what a pass with that setting would have left. `merged` is the input of
    /// the stage's first block, where patches merge before it.
    TracedValues(const Trace& trace, const KeptActivations& kept, bool firstTokenOnly, const Matrix& merged)
        : m_trace(trace), m_kept(kept), m_firstTokenOnly(firstTokenOnly), m_merged(merged)
    {
    }

    ConstMatrixRef tokensBefore(int layer) const override
    {
        return m_merged.size() > 0 && layer == m_trace.shape().firstLayerOfStage(layer) ? ConstMatrixRef(m_merged)
                                                                                        : m_trace.hidden(layer);
    }
    ConstMatrixRef queries(HeadId head) const override { return m_trace.queries(head); }
    ConstMatrixRef keys(HeadId head) const override { return m_trace.keys(head); }
    ConstMatrixRef values(int layer) const override { return m_kept.values(layer); }
    ConstMatrixRef tokensAfterAttention(int layer) const override
    {
        return wanted(layer, m_kept.tokensAfterAttention(layer));
    }
    ConstMatrixRef widened(int layer) const override { return wanted(layer, m_kept.widened(layer)); }

    void withAttention(HeadId head, const std::function<void(const ConstMatrixRef&)>& visit) const override
    {
        m_trace.withAttention(head, [&](const ConstMatrixRef& attention) { visit(wanted(head.layer, attention)); });
    }

private:
    ConstMatrixRef wanted(int layer, const ConstMatrixRef& rows) const
    {
        return rows.topRows(m_firstTokenOnly && layer == m_trace.layers() - 1 ? 1 : rows.rows());
    }

    const Trace& m_trace;
    const KeptActivations& m_kept;
    bool m_firstTokenOnly;
    const Matrix& m_merged;
};

/// Carries dz from the output of layer `last` to the input of its stage. `gradients` may be null.
void throughStage(const Model& model, const Trace& trace, int last, Matrix& dz, Gradients* gradients,
                  const Progress& progress)
{
    const int first = model.shape.firstLayerOfStage(last);
    const int tokens = int(dz.rows());
    const Windows windows = trace.windows(first);
    const auto& merging = model.blocks[first].merging;
    const Grid before = trace.geometryAt(first - 1).grid();
    const Matrix merged = merging ? merging->apply(trace.hidden(first), before) : Matrix();

    ExperimentHooks experiments(trace.experiments());
    KeptActivations recomputed(model.shape.at(first), tokens, trace.kept() ? 0 : 1, windows);
    const Sequences image{.grid = trace.patches(), .firstTokenOnly = gradients && model.readout.readsFirstTokenOnly()};
    const TracedValues values(trace, trace.kept() ? *trace.kept() : recomputed, image.firstTokenOnly, merged);
    BlockGradient block(model, values, tokens, image, experiments, first);
    for (int layer = last; layer >= first; --layer) {
        progress.report(trace.layers() - 1 - layer, trace.layers());
        if (!trace.kept())
            encode(model, trace.hidden(layer), {.grid = image.grid}, layer, layer + 1, {&experiments, &recomputed});
        Matrix* weighted =
            gradients ? &gradients->weightedAttention[layer].setZero(windows.rows(tokens), windows.size(tokens))
                      : nullptr;
        block.through(layer, dz, nullptr, weighted);
        if (gradients && layer == trace.layers() - 1) {
            gradients->lastNormGradient = block.dNormed();
            gradients->lastNorm.resizeLike(dz);
            model.blocks[layer].attentionNorm.apply(values.tokensBefore(layer), gradients->lastNorm);
        }
    }
    if (merging)
        dz = merging->gradient(trace.hidden(first), before, dz);
}

void throughEncoder(const Model& model, const Trace& trace, int last, Matrix& dz, Gradients* gradients,
                    const Progress& progress)
{
    requireMemory(backwardBytes(model.shape, trace.geometry().input), "The gradient at this input size",
                  "Choose a smaller one.");
    for (int layer = last; layer >= 0 && !model.resNet; layer = model.shape.firstLayerOfStage(layer) - 1)
        throughStage(model, trace, layer, dz, gradients, progress);
    // A muted unit is 0 in the trace, so its ReLU stops the gradient.
    for (int layer = last; layer >= 0 && model.resNet; --layer) {
        progress.report(trace.layers() - 1 - layer, trace.layers());
        dz = model.resNet->blocks[layer].gradient(trace.hidden(layer), trace.geometryAt(layer - 1).grid(),
                                                  trace.hidden(layer + 1), dz);
    }
    progress.report(trace.layers(), trace.layers());
}

/// Equation 1 in reverse: dz [T, D] -> [3 * H, W]
Matrix throughEmbedding(const Model& model, const Trace& trace, Matrix dz)
{
    const Embedding& embedding = model.embedding;
    const ModelInput input{trace.input().pixels, trace.geometryAt(-1)};
    if (model.resNet)
        return embedding.stem->gradient(input, std::move(dz));

    // A Trace keeps no value from inside the embedding, so those that its norms read are computed again.
    const Matrix patches = embedding.flattenPatches(input);
    const Matrix projected = embedding.projection.apply(normalized(embedding.patchNorm, patches));
    Matrix z = normalized(embedding.projectedNorm, projected);
    if (!trace.experiments().noPositions)
        z += embedding.positions(trace.patches()).bottomRows(z.rows());

    const Matrix dEmbedded = normGradient(embedding.norm, z, dz.bottomRows(z.rows()));
    const Matrix dNormed =
        embedding.projection.applyTransposed(normGradient(embedding.projectedNorm, projected, dEmbedded));
    return embedding.pixelGradient(input, normGradient(embedding.patchNorm, patches, dNormed));
}

} // namespace

Gradients backward(const Model& model, const Trace& trace, int classIndex, const Progress& progress)
{
    const int layers = trace.layers();

    // y = LN(z_L^0), and the head                                                                            (4)
    Matrix dz = model.readout.gradient(trace.hidden(layers), classIndex); // [T, D]
    if (model.resNet)
        return {model.shape, {}, trace.hidden(layers), std::move(dz)};

    Gradients gradients{model.shape, std::vector<Matrix>(layers)};
    gradients.weightedPooling = model.readout.weightedPooling(trace.hidden(layers), classIndex);
    throughEncoder(model, trace, layers - 1, dz, &gradients, progress);
    return gradients;
}

Matrix pixelGradient(const Model& model, const Trace& trace, int layer, Matrix dTokens, const Progress& progress)
{
    throughEncoder(model, trace, layer, dTokens, nullptr, progress);
    return throughEmbedding(model, trace, std::move(dTokens));
}

} // namespace vitrine
