// The gradient of one logit, through a recorded run. BlockGradient.cpp has the steps.

#include "core/model/Backward.h"

#include "core/base/Memory.h"
#include "core/model/BlockGradient.h"
#include "core/model/ExperimentHooks.h"

namespace vitrine {
namespace {

class TracedValues : public ForwardValues {
public:
    /// With `firstTokenOnly`, these are what a pass with that setting would have left.
    TracedValues(const Trace& trace, const KeptActivations& kept, bool firstTokenOnly)
        : m_trace(trace), m_kept(kept), m_firstTokenOnly(firstTokenOnly)
    {
    }

    ConstMatrixRef tokensBefore(int layer) const override { return m_trace.hidden(layer); }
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
};

} // namespace

Gradients backward(const Model& model, const Trace& trace, int classIndex, const Progress& progress)
{
    const int layers = trace.layers();
    const int tokens = trace.geometry().tokenCount();

    // y = LN(z_L^0), and the head                                                                            (4)
    Matrix dz = model.readout.gradient(trace.hidden(layers), classIndex); // [T, D]

    requireMemory(backwardBytes(model.shape, tokens), "The gradient at this input size", "Choose a smaller one.");
    ExperimentHooks experiments(trace.experiments());
    KeptActivations recomputed(model.shape, tokens, trace.kept() ? 0 : 1);
    const Sequences image{.grid = trace.geometry().grid(), .firstTokenOnly = model.readout.readsFirstTokenOnly()};
    const TracedValues values(trace, trace.kept() ? *trace.kept() : recomputed, image.firstTokenOnly);
    BlockGradient block(model, values, tokens, image, experiments);

    Gradients gradients{std::vector<Matrix>(layers), Matrix(tokens, model.shape.width)};
    model.blocks.back().attentionNorm.apply(trace.hidden(layers - 1), gradients.lastNorm);
    gradients.weightedPooling = model.readout.weightedPooling(trace.hidden(layers), classIndex);
    progress.report(0, layers);
    for (int layer = layers - 1; layer >= 0; --layer) {
        if (!trace.kept())
            encode(model, trace.hidden(layer), {.grid = image.grid}, layer, layer + 1, {&experiments, &recomputed});
        gradients.weightedAttention[layer].setZero(tokens, tokens);
        block.through(layer, dz, nullptr, &gradients.weightedAttention[layer]);
        if (layer == layers - 1)
            gradients.lastNormGradient = block.dNormed();
        progress.report(layers - layer, layers);
    }
    return gradients;
}

} // namespace vitrine
