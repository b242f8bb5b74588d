#include "core/model/Summations.h"

#include "core/model/Cost.h"
#include "core/model/Tensors.h"

namespace vitrine {
namespace {

void forEachLinear(auto& block, const auto& visit)
{
    forEachInBlock(block, [&](Part, auto& tensor) {
        if constexpr (std::is_invocable_v<decltype(visit), decltype(tensor)>)
            visit(tensor);
    });
}

} // namespace

void chooseSummations(Model& model)
{
    if (model.embedding.projection.inputs() > 0)
        model.embedding.projection.setSummation(Summation::Doubles);
    for (std::size_t layer = 0; layer < model.blocks.size(); ++layer) {
        const Summation summation = 6 * layer < model.blocks.size() ? Summation::ShortRuns : Summation::Strassen;
        forEachLinear(model.blocks[layer], [&](Linear& linear) { linear.setSummation(summation); });
    }
}

double performedFlops(const Model& model, const InputGeometry& geometry)
{
    double flops = forwardFlops(model.shape, geometry.input);
    for (int layer = 0; layer < int(model.blocks.size()); ++layer) {
        const int tokens = model.shape.geometryAt(geometry, layer).tokenCount();
        forEachLinear(model.blocks[layer], [&](const Linear& linear) { flops -= linear.savedFlops(tokens); });
    }
    return flops;
}

} // namespace vitrine
