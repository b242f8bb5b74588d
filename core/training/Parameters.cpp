#include "core/training/Parameters.h"

#include <algorithm>

namespace vitrine {
namespace {

template <typename Tensor>
auto valuesOf(Tensor& tensor)
{
    return std::span(tensor.data(), std::size_t(tensor.size()));
}

/// Calls onLinear(Linear&) for each linear layer, and onValues(span) for every other tensor.
template <typename AnyModel, typename OnLinear, typename OnValues>
void forEachWeight(AnyModel& model, const OnLinear& onLinear, const OnValues& onValues)
{
    const auto onNorm = [&](auto& norm) {
        onValues(valuesOf(norm.gain));
        onValues(valuesOf(norm.bias));
    };
    onLinear(model.embedding.projection);
    onValues(valuesOf(model.embedding.prefixTokens));
    onValues(valuesOf(model.embedding.prefixPositions));
    onValues(valuesOf(model.embedding.patchPositions));
    for (auto& block : model.blocks) {
        onNorm(block.attentionNorm);
        onLinear(block.qkv);
        onLinear(block.projection);
        onValues(valuesOf(block.attentionScale));
        onNorm(block.mlpNorm);
        onLinear(block.widen);
        onLinear(block.narrow);
        onValues(valuesOf(block.mlpScale));
    }
    for (auto* norm : {&model.readout.tokenNorm, &model.readout.pooledNorm})
        if (*norm)
            onNorm(**norm);
    if (model.readout.head)
        onLinear(*model.readout.head);
}

} // namespace

std::vector<std::span<float>> parametersOf(Model& model)
{
    std::vector<std::span<float>> all;
    forEachWeight(
        model,
        [&](Linear& linear) {
            all.insert(all.end(), {linear.packedWeight(), linear.biasValues()});
        },
        [&](std::span<float> values) { all.push_back(values); });
    return all;
}

Model zerosLike(const Model& model)
{
    Model zeros = model;
    forEachWeight(
        zeros, [](Linear& linear) { linear = linear.zeros(); },
        [](std::span<float> values) { std::ranges::fill(values, 0.0F); });
    return zeros;
}

int positionedTokens(const Embedding& embedding)
{
    int count = int(embedding.prefixPositions.rows());
    while (count > 0 && embedding.prefixPositions.row(count - 1).isZero(0))
        --count;
    return count;
}

void writeParameters(const Model& model, const std::function<void(std::span<const float>)>& write)
{
    const auto writeLinear = [&](const Linear& linear) {
        const Matrix weight = linear.weight();
        write(valuesOf(weight));
        write(valuesOf(linear.bias()));
    };
    forEachWeight(model, writeLinear, write);
}

void readParameters(Model& model, const std::function<void(std::span<float>)>& read)
{
    const auto readLinear = [&](Linear& linear) {
        Matrix weight(linear.outputs(), linear.inputs());
        Vector bias(linear.outputs());
        read(valuesOf(weight));
        read(valuesOf(bias));
        Linear packed(weight, bias);
        std::ranges::copy(packed.packedWeight(), linear.packedWeight().begin());
        std::copy_n(bias.data(), linear.biasValues().size(), linear.biasValues().begin());
    };
    forEachWeight(model, readLinear, read);
}

} // namespace vitrine
