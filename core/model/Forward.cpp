// The Vision Transformer, in the order and the notation of "An Image is Worth 16x16 Words" (Dosovitskiy et al. 2021).
// Equations 1 to 4 are in its section 3.1, and 5 to 8 in its appendix A.
//
// N patches, T tokens, width D, head width d, MLP size F. One row of every matrix is one token.
// The heads together are D wide, as in the paper, unless the model sets another attentionWidth().
//
// Swin (Liu et al. 2021) runs the same blocks, with attention inside windows, and merges patches between its stages.

#include "core/model/Forward.h"

#include "core/kernels/Operations.h"
#include "core/model/ResNet.h"
#include "core/model/Rotary.h"
#include "core/model/Stem.h"
#include "core/model/Workspace.h"

namespace vitrine {
namespace {

/// Runs one head of self-attention, from its columns of qkv to its columns of joinedHeads.
void attend(HeadId head, const Workspace& work, int slot, const HookList& hooks)
{
    const int d = work.shape().headWidth();
    const int all = work.shape().attentionWidth();
    const MatrixRef q = work.qkv().middleCols(head.head * d, d);           // [T, d]
    const MatrixRef k = work.qkv().middleCols(all + head.head * d, d);     // [T, d]
    const MatrixRef v = work.qkv().middleCols(2 * all + head.head * d, d); // [T, d]

    // A = softmax(q kᵀ / √d)                                                                                 (6)
    const MatrixRef attention = work.attention(head, slot, hooks); // [T, T]
    work.attentionWeights(head.head, q, k, attention, work.softmaxTotals(slot));
    show(hooks, &Hooks::softmaxTotals, head, work.softmaxTotals(slot));
    show(hooks, &Hooks::attention, head, attention);

    // SA(z) = A v                                                                                            (7)
    const MatrixRef output = work.joinedHeads().middleCols(head.head * d, d); // [T, d]
    work.multiply(attention, v, output);
    show(hooks, &Hooks::headOutput, head, output);
}

/// z'_l = MSA(LN(z_{l-1})) + z_{l-1}                                                                         (2)
void addAttention(const Model& model, int layer, Matrix& z, const Rotation& rotation, Workspace& work,
                  const HookList& hooks)
{
    const Block& block = model.blocks[layer];
    const MatrixRef normed = work.attentionInput(); // [T, D]
    block.attentionNorm.apply(z, normed);
    show(hooks, &Hooks::attentionInput, layer, normed);

    // [q, k, v] = z U_qkv, for all heads at once                                                             (5)
    const MatrixRef qkv = work.qkv(); // [T, 3D]
    if (!work.takesQkvFrom(hooks, layer))
        block.qkv.apply(work.inWindows(normed), qkv);
    rotation.apply(qkv); // This does nothing unless positions are rotary.
    show(hooks, &Hooks::qkv, layer, qkv);

    // The heads are independent, so each thread takes the next that is left.
    forEachHead(work.shape().heads, work.slotCount(), [&](int head, int slot) {
        attend({layer, head}, work, slot, hooks);
    });

    // MSA(z) = [SA_1(z); SA_2(z); ...; SA_k(z)] U_msa                                                        (8)
    block.projection.addTo(work.outOfWindows(work.joinedHeads()), block.attentionScale, work.updated(z));
}

} // namespace

/// z_l = MLP(LN(z'_l)) + z'_l                                                                                (3)
void addMlp(const Model& model, int layer, MatrixRef z, const Workspace& work, const HookList& hooks)
{
    const Block& block = model.blocks[layer];
    const MatrixRef normed = work.mlpInput(); // [T, D]
    block.mlpNorm.apply(z, normed);
    show(hooks, &Hooks::mlpInput, layer, normed);

    // MLP(x) = GELU(x W_1 + b_1) W_2 + b_2
    MatrixRef widened = work.widened(); // [T, F]
    block.widen.apply(normed, widened);
    show(hooks, &Hooks::mlpWidened, layer, widened);

    const MatrixRef activated = widened.leftCols(work.shape().mlpSize); // [T, F], in place
    activate(model.activation, widened, activated);
    show(hooks, &Hooks::mlpActivated, layer, activated);

    block.narrow.addTo(activated, block.mlpScale, z);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): hooks may change this copy.
Matrix embed(const Model& model, ModelInput input, const HookList& hooks, const Progress& progress)
{
    const Embedding& embedding = model.embedding;
    show(hooks, &Hooks::input, input);
    if (model.resNet)
        return embedding.stem->apply(input, progress).values();
    input.geometry = model.shape.geometryAt(input.geometry, -1);

    // z_0 = [x_class; x_p^1 E; x_p^2 E; ...; x_p^N E] + E_pos                                                (1)
    Matrix patches = embedding.flattenPatches(input, progress);                             // [N, P² · 3]
    Matrix z(embedding.prefixTokens.rows() + patches.rows(), model.shape.stageOf(0).width); // [T, D]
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
    const Grid patches = checkedGrid(model.shape, sequences, first, int(tokens.rows()));
    if (model.resNet)
        return model.resNet->encode(model.shape, tokens, patches, first, end, hooks, progress);
    Workspace work(model, sequences);
    const Rotation rotation = rotationFor(model, sequences, int(tokens.rows()), hooks);
    Matrix z = tokens; // [T, D]
    progress.report(0, end - first);
    for (int layer = first; layer < end; ++layer) {
        if (const auto& merging = model.blocks[layer].merging)
            z = merging->apply(z, model.shape.gridAt(patches, layer - 1));
        work.beginBlock(layer, int(z.rows()), layer == end - 1, hooks);
        show(hooks, &Hooks::blockInput, layer, z);
        addAttention(model, layer, z, rotation, work, hooks);
        show(hooks, &Hooks::afterAttention, layer, work.updated(z));
        addMlp(model, layer, work.updated(z), work, hooks);
        show(hooks, &Hooks::blockOutput, layer, z);
        progress.report(layer + 1 - first, end - first);
    }
    return z;
}

Output readOut(const Model& model, const ConstMatrixRef& tokens)
{
    // y = LN(z_L^0)                                                                                          (4)
    const Vector y = model.readout.features(tokens); // [D]
    return {y, model.readout.classify(y)};
}

Output forward(const Model& model, ModelInput input, const HookList& hooks, const Progress& progress)
{
    const Sequences image{.grid = model.shape.geometryAt(input.geometry, -1).grid()};
    const Matrix embedded = embed(model, std::move(input), hooks, progress);                       // z_0 [T, D]
    const Matrix encoded = encode(model, embedded, image, 0, model.shape.layers, hooks, progress); // z_L [T, D]
    return readOut(model, encoded);
}

} // namespace vitrine
