#include "core/model/Summations.h"

#include "core/model/Cost.h"

#include <array>

namespace vitrine {
namespace {

constexpr std::array linearLayers{&Block::qkv, &Block::projection, &Block::widen, &Block::narrow};

} // namespace

void chooseSummations(Model& model)
{
    if (model.embedding.projection.inputs() > 0)
        model.embedding.projection.setSummation(Summation::Doubles);
    for (std::size_t layer = 0; layer < model.blocks.size(); ++layer) {
        const bool isEarly = 6 * layer < model.blocks.size();
        for (const auto linear : linearLayers)
            (model.blocks[layer].*linear).setSummation(isEarly ? Summation::ShortRuns : Summation::Strassen);
    }
}

double performedFlops(const Model& model, const InputGeometry& geometry)
{
    double flops = forwardFlops(model.shape, geometry.input);
    for (int layer = 0; layer < int(model.blocks.size()); ++layer)
        for (const auto linear : linearLayers)
            flops -= (model.blocks[layer].*linear).savedFlops(model.shape.geometryAt(geometry, layer).tokenCount());
    return flops;
}

} // namespace vitrine
