// The Vision Transformer, in the order and the notation of "An Image is Worth 16x16 Words" (Dosovitskiy et al. 2021).
// Equations 1 to 4 are in its section 3.1, and 5 to 8 in its appendix A.
//
// N patches, T tokens, width D, head width d, MLP size F. One row of every matrix is one token.
// A batch is several sequences, one below the other, and only attention has to tell them apart.
// The heads together are D wide, as in the paper, unless the model sets another attentionWidth().

#include "core/model/Forward.h"

#include "core/kernels/Buffer.h"
#include "core/kernels/Operations.h"
#include "core/model/Cost.h"
#include "core/model/Rotary.h"

namespace vitrine {
namespace {

/// Shows a value to each hook in turn.
template <typename Point, typename... Arguments>
void show(const HookList& hooks, Point point, Arguments&&... arguments)
{
    for (Hooks* hook : hooks)
        (hook->*point)(arguments...);
}

/// Every intermediate value of a block. Allocated once, and used by all layers.
struct Workspace {
    Workspace(const ModelShape& shape, int rows, const Sequences& sequences)
        : sequences(sequences), tokens(rows / sequences.count), normed(1, rows, shape.width),
          qkv(1, rows, 3 * shape.attentionWidth()), joinedHeads(1, rows, shape.attentionWidth()),
          widened(1, rows, shape.widenedSize()), attention(concurrentHeads(shape, tokens), rows, tokens),
          softmaxTotals(attention.count(), rows, 2)
    {
    }

    Sequences sequences;
    int tokens;                ///< T
    MatrixStack normed;        ///< [T, D]
    MatrixStack qkv;           ///< [T, 3D]
    MatrixStack joinedHeads;   ///< [T, D]
    MatrixStack widened;       ///< [T, F], or [T, 2F] in a gated MLP
    MatrixStack attention;     ///< [T, T] for each head in progress
    MatrixStack softmaxTotals; ///< [T, 2] for each head in progress
    Rotation rotation;
};

/// [count, D]: the first row of each sequence.
MatrixRef firstTokens(Matrix& z, int count)
{
    return Eigen::Map<Matrix, 0, Eigen::OuterStride<>>(z.data(), count, z.cols(), z.size() / count);
}

MatrixRef placeForAttention(const HookList& hooks, HeadId head, MatrixRef fallback)
{
    for (Hooks* hook : hooks)
        if (const std::optional<MatrixRef> place = hook->placeForAttention(head))
            return *place;
    return fallback;
}

/// One head of self-attention, from its columns of qkv to its columns of joinedHeads, for the first `queries` tokens
/// of each sequence.
void attend(const ModelShape& shape, HeadId head, int queries, const Workspace& work, int slot, const HookList& hooks)
{
    const int d = shape.headWidth();
    const int all = shape.attentionWidth();
    const int count = work.sequences.count;
    const MatrixRef q = work.qkv[0].middleCols(head.head * d, d);           // [T, d]
    const MatrixRef k = work.qkv[0].middleCols(all + head.head * d, d);     // [T, d]
    const MatrixRef v = work.qkv[0].middleCols(2 * all + head.head * d, d); // [T, d]
    const auto tokensOf = [&](MatrixRef x, int i) -> MatrixRef { return x.middleRows(i * work.tokens, work.tokens); };
    const auto queriesOf = [&](MatrixRef x, int i) -> MatrixRef { return x.middleRows(i * queries, queries); };

    // A = softmax(q kᵀ / √d)                                                                                 (6)
    const MatrixRef attention = placeForAttention(hooks, head, work.attention[slot]).topRows(count * queries); // [T, T]
    const MatrixRef totals = work.softmaxTotals[slot].topRows(count * queries);
    parallelFor(count, [&](int i) {
        attentionWeights(tokensOf(q, i).topRows(queries), tokensOf(k, i), queriesOf(attention, i), queriesOf(totals, i),
                         work.sequences.causal);
    });
    show(hooks, &Hooks::softmaxTotals, head, totals);
    show(hooks, &Hooks::attention, head, attention);

    // SA(z) = A v                                                                                            (7)
    const MatrixRef output = work.joinedHeads[0].block(0, head.head * d, count * queries, d); // [T, d]
    parallelFor(count, [&](int i) { multiply(queriesOf(attention, i), tokensOf(v, i), queriesOf(output, i)); });
    show(hooks, &Hooks::headOutput, head, output);
}

/// z'_l = MSA(LN(z_{l-1})) + z_{l-1}                                                                         (2)
/// `wanted` is the rows of z that are updated: all, or the first of each sequence.
void addAttention(const Model& model, int layer, const ConstMatrixRef& z, MatrixRef wanted, const Workspace& work,
                  const HookList& hooks)
{
    const Block& block = model.blocks[layer];
    const MatrixRef normed = work.normed[0]; // [T, D]
    block.attentionNorm.apply(z, normed);
    show(hooks, &Hooks::attentionInput, layer, normed);

    // [q, k, v] = z U_qkv, for all heads at once                                                             (5)
    const MatrixRef qkv = work.qkv[0]; // [T, 3D]
    block.qkv.apply(normed, qkv);
    work.rotation.apply(qkv, work.sequences.count); // only where positions are rotary
    show(hooks, &Hooks::qkv, layer, qkv);

    // The heads are independent.
    const int queries = int(wanted.rows()) / work.sequences.count;
    forEachHead(model.shape.heads, work.attention.count(), [&](int head, int slot) {
        attend(model.shape, {layer, head}, queries, work, slot, hooks);
    });

    // MSA(z) = [SA_1(z); SA_2(z); ...; SA_k(z)] U_msa                                                        (8)
    block.projection.addTo(work.joinedHeads[0].topRows(wanted.rows()), block.attentionScale, wanted);
}

/// z_l = MLP(LN(z'_l)) + z'_l                                                                                (3)
void addMlp(const Model& model, int layer, MatrixRef z, const Workspace& work, const HookList& hooks)
{
    const Block& block = model.blocks[layer];
    const MatrixRef normed = work.normed[0].topRows(z.rows()); // [T, D]
    block.mlpNorm.apply(z, normed);
    show(hooks, &Hooks::mlpInput, layer, normed);

    // MLP(x) = GELU(x W_1 + b_1) W_2 + b_2
    MatrixRef widened = work.widened[0].topRows(z.rows()); // [T, F]
    block.widen.apply(normed, widened);
    show(hooks, &Hooks::mlpWidened, layer, widened);

    const MatrixRef activated = widened.leftCols(model.shape.mlpSize); // [T, F], in place
    activate(model.activation, widened, activated);
    show(hooks, &Hooks::mlpActivated, layer, activated);

    block.narrow.addTo(activated, block.mlpScale, z);
}

} // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): hooks may change this copy.
Matrix embed(const Model& model, ModelInput input, const HookList& hooks, const Progress& progress)
{
    const Embedding& embedding = model.embedding;
    show(hooks, &Hooks::input, input);

    // z_0 = [x_class; x_p^1 E; x_p^2 E; ...; x_p^N E] + E_pos                                                (1)
    Matrix patches = embedding.flattenPatches(input, progress);                  // [N, P² · 3]
    Matrix z(embedding.prefixTokens.rows() + patches.rows(), model.shape.width); // [T, D]
    if (embedding.prefixTokens.rows() > 0)
        z.topRows(embedding.prefixTokens.rows()) = embedding.prefixTokens;
    const MatrixRef embedded = z.bottomRows(patches.rows()); // [N, D]
    if (embedding.patchNorm)
        embedding.patchNorm->apply(patches, patches);
    embedding.projection.apply(patches, embedded);
    if (embedding.projectedNorm)
        embedding.projectedNorm->apply(embedded, embedded);
    show(hooks, &Hooks::patchEmbeddings, embedded);

    Matrix positions = embedding.positions(input.geometry.grid()); // [T, D]
    show(hooks, &Hooks::positions, positions);
    z += positions;

    if (embedding.norm)
        embedding.norm->apply(z, z);
    return z;
}

Matrix encode(const Model& model, const ConstMatrixRef& tokens, const Sequences& sequences, int first, int end,
              const HookList& hooks, const Progress& progress)
{
    eigen_assert(0 <= first && first <= end && end <= model.shape.layers && tokens.rows() % sequences.count == 0);
    show(hooks, &Hooks::encoderStarts, model.shape);
    Workspace work(model.shape, int(tokens.rows()), sequences);
    work.rotation = rotationFor(model, sequences.grid, work.tokens, hooks);
    Matrix z = tokens; // [T, D]
    progress.report(0, end - first);
    for (int layer = first; layer < end; ++layer) {
        const bool isFirstOnly = sequences.firstTokenOnly && layer == end - 1;
        const MatrixRef wanted = isFirstOnly ? firstTokens(z, sequences.count) : MatrixRef(z);
        show(hooks, &Hooks::blockInput, layer, z);
        addAttention(model, layer, z, wanted, work, hooks);
        show(hooks, &Hooks::afterAttention, layer, wanted);
        addMlp(model, layer, wanted, work, hooks);
        show(hooks, &Hooks::blockOutput, layer, z);
        progress.report(layer + 1 - first, end - first);
    }
    return z;
}

Matrix encode(const Model& model, const ConstMatrixRef& tokens, int first, int end, const HookList& hooks,
              const Progress& progress)
{
    return encode(model, tokens, Sequences(), first, end, hooks, progress);
}

Output readOut(const Model& model, const ConstMatrixRef& tokens)
{
    // y = LN(z_L^0)                                                                                          (4)
    const Vector y = model.readout.features(tokens); // [D]
    return {y, model.readout.classify(y)};
}

Output forward(const Model& model, ModelInput input, const HookList& hooks, const Progress& progress)
{
    const Sequences image{.grid = input.geometry.grid()};
    const Matrix embedded = embed(model, std::move(input), hooks, progress);                       // z_0 [T, D]
    const Matrix encoded = encode(model, embedded, image, 0, model.shape.layers, hooks, progress); // z_L [T, D]
    return readOut(model, encoded);
}

Output predict(const Model& model, ModelInput input, const HookList& hooks, const Progress& progress)
{
    const Grid grid = input.geometry.grid();
    return predictFrom(model, embed(model, std::move(input), hooks, progress), grid, 0, hooks, progress);
}

Output predictFrom(const Model& model, const ConstMatrixRef& tokens, Grid grid, int first, const HookList& hooks,
                   const Progress& progress)
{
    const Sequences image{.grid = grid, .firstTokenOnly = model.readout.readsFirstTokenOnly()};
    return readOut(model, encode(model, tokens, image, first, model.shape.layers, hooks, progress));
}

Matrix finishBlock(const Model& model, int layer, const ConstMatrixRef& tokens, const ConstMatrixRef& joinedHeads)
{
    Matrix z = tokens;
    model.blocks[layer].projection.addTo(joinedHeads, model.blocks[layer].attentionScale, z);
    addMlp(model, layer, z, Workspace(model.shape, int(z.rows()), {}), {});
    return z;
}

} // namespace vitrine
