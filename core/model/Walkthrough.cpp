#include "core/model/Walkthrough.h"

#include "core/model/ExperimentHooks.h"

namespace vitrine {
namespace {

struct EmbeddingRecorder : Hooks {
    void patchEmbeddings(MatrixRef seen) override { embedded = seen; }
    void positions(MatrixRef seen) override { added = seen; }

    Matrix embedded; ///< [N, D]
    Matrix added;    ///< [T, D]
};

struct BlockRecorder : Hooks {
    void blockInput(int, MatrixRef seen) override { values.input = seen; }
    void attentionInput(int, MatrixRef seen) override { values.normed = seen; }
    void qkv(int, MatrixRef seen) override
    {
        values.qkv = seen;
        values.joinedHeads.resize(seen.rows(), seen.cols() / 3);
    }
    void headOutput(HeadId head, MatrixRef seen) override
    {
        values.joinedHeads.middleCols(head.head * seen.cols(), seen.cols()) = seen;
    }
    void afterAttention(int, MatrixRef seen) override { values.afterAttention = seen; }
    void mlpInput(int, MatrixRef seen) override { values.mlpInput = seen; }
    void mlpWidened(int, MatrixRef seen) override { values.widened = seen; }
    void mlpActivated(int, MatrixRef seen) override { values.activated = seen; }

    BlockValues values;
};

} // namespace

std::size_t EmbeddingValues::bytes() const
{
    return sizeof(float) * (patches.size() + 3 * tokens.size() + normedPatches.size() + projected.size());
}

std::size_t BlockValues::bytes() const
{
    return sizeof(float) * (5 * input.size() + joinedHeads.size() + qkv.size() + widened.size() + activated.size());
}

EmbeddingValues embeddingValues(const Model& model, const Trace& trace, const Progress& progress)
{
    // The trace's pixels are masked and shuffled already.
    ExperimentHooks experiments({.noPositions = trace.experiments().noPositions});
    EmbeddingRecorder recorder;
    EmbeddingValues values;
    values.tokens = embed(model, trace.input(), {&experiments, &recorder}, progress);
    values.patches = model.embedding.flattenPatches(trace.input(), progress);
    if (const std::optional<LayerNorm>& norm = model.embedding.patchNorm) {
        values.normedPatches.resizeLike(values.patches);
        norm->apply(values.patches, values.normedPatches);
        values.projected = model.embedding.projection.apply(values.normedPatches);
    }
    values.positions = std::move(recorder.added);
    values.embeddings.resizeLike(values.tokens);
    values.embeddings.bottomRows(recorder.embedded.rows()) = recorder.embedded;
    if (const Matrix& prefix = model.embedding.prefixTokens; prefix.rows() > 0)
        values.embeddings.topRows(prefix.rows()) = prefix;
    return values;
}

BlockValues blockValues(const Model& model, const Trace& trace, int layer, const Progress& progress)
{
    ExperimentHooks experiments(trace.experiments());
    BlockRecorder recorder;
    const Grid grid = trace.patches();
    recorder.values.output =
        encode(model, trace.hidden(layer), {.grid = grid}, layer, layer + 1, {&experiments, &recorder}, progress);
    return std::move(recorder.values);
}

} // namespace vitrine
