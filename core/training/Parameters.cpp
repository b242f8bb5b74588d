#include "core/training/Parameters.h"
#include "core/model/Tensors.h"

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
    forEachTensor(model, [&]<typename Tensor>(Part, Tensor& tensor) {
        if constexpr (std::is_same_v<const Tensor, const Linear>) {
            onLinear(tensor);
        } else if constexpr (std::is_same_v<const Tensor, const LayerNorm>) {
            onValues(valuesOf(tensor.gain));
            onValues(valuesOf(tensor.bias));
        } else {
            onValues(valuesOf(tensor));
        }
    });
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
