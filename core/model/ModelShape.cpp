#include "core/model/ModelShape.h"

#include "core/image/Preprocess.h"

namespace vitrine {

Stage ModelShape::stageOf(int layer) const
{
    for (const Stage& stage : stages)
        if ((layer -= stage.layers) < 0)
            return stage;
    return hasStages() ? stages.back() : Stage{layers, width, mlpSize, heads, patchSize};
}

int ModelShape::firstLayerOfStage(int layer) const
{
    int first = 0;
    for (const Stage& stage : stages) {
        if (layer < first + stage.layers)
            break;
        first += stage.layers;
    }
    return first;
}

ModelShape ModelShape::at(int layer) const
{
    const Stage stage = stageOf(layer);
    ModelShape plain = *this;
    plain.stages.clear();
    plain.width = stage.width;
    plain.mlpSize = stage.mlpSize;
    plain.heads = stage.heads;
    plain.patchSize = stage.stride;
    return plain;
}

InputGeometry ModelShape::geometryAt(const InputGeometry& input, int layer) const
{
    if (!hasStages())
        return input;
    return {input.photo, input.input, layer < 0 ? patchSize : stageOf(layer).stride, input.prefix, input.seen, true};
}

Grid ModelShape::gridAt(Grid patches, int layer) const
{
    const int step = layer < 0 || !hasStages() ? 1 : stageOf(layer).stride / patchSize;
    return {(patches.rows + step - 1) / step, (patches.columns + step - 1) / step};
}

InputGeometry ModelShape::planInput(Size photo, const Recipe& recipe, Size input) const
{
    return vitrine::planInput(photo, recipe, input, hasStages() ? 1 : patchSize, prefix).withPatchSize(tileSize());
}

} // namespace vitrine
