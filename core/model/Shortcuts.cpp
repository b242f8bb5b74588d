#include "core/model/Shortcuts.h"

#include "core/model/Workspace.h"

namespace vitrine {

Output predict(const Model& model, ModelInput input, const HookList& hooks, const Progress& progress)
{
    const Grid grid = model.shape.geometryAt(input.geometry, -1).grid();
    return predictFrom(model, embed(model, std::move(input), hooks, progress), grid, 0, hooks, progress);
}

Output predictFrom(const Model& model, const ConstMatrixRef& tokens, Grid grid, int first, const HookList& hooks,
                   const Progress& progress)
{
    const Sequences image{.grid = grid, .firstTokenOnly = model.readout.readsFirstTokenOnly()};
    return readOut(model, encode(model, tokens, image, first, model.shape.layers, hooks, progress));
}

Matrix finishBlock(const Model& model, int layer, const ConstMatrixRef& tokens, const ConstMatrixRef& joinedHeads,
                   const HookList& hooks)
{
    Matrix z = tokens;
    model.blocks[layer].projection.addTo(joinedHeads, model.blocks[layer].attentionScale, z);
    Workspace work(model, {});
    work.beginBlock(layer, int(z.rows()), false, hooks);
    addMlp(model, layer, z, work, hooks);
    return z;
}

} // namespace vitrine
