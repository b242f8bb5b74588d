#include "core/learning/TaughtHead.h"

#include "core/base/Parallel.h"
#include "core/model/Model.h"

#include <bit>
#include <iomanip>
#include <span>
#include <sstream>

namespace vitrine {
namespace {

/// FNV-1a, a word at a time. Files of taught classes hold its result, so neither it nor the order below may change.
class WeightDigest {
public:
    std::uint64_t value() const { return m_value; }

    void addWord(std::uint64_t word) { m_value = (m_value ^ word) * 0x100000001B3; }

    template <typename Tensor>
    void addValues(const Tensor& tensor)
    {
        for (const float each : std::span(tensor.data(), tensor.size()))
            addWord(std::bit_cast<std::uint32_t>(each));
    }

    void addLinear(const Linear& linear)
    {
        addValues(linear.weight());
        addValues(linear.bias());
    }

    void addNorm(const std::optional<LayerNorm>& norm)
    {
        if (!norm)
            return;
        addValues(norm->gain);
        addValues(norm->bias);
    }

private:
    std::uint64_t m_value = 0xCBF29CE484222325;
};

std::uint64_t blockDigest(const Block& block)
{
    WeightDigest digest;
    digest.addNorm(block.attentionNorm);
    digest.addLinear(block.qkv);
    digest.addLinear(block.projection);
    digest.addValues(block.attentionScale);
    digest.addNorm(block.mlpNorm);
    digest.addLinear(block.widen);
    digest.addLinear(block.narrow);
    digest.addValues(block.mlpScale);
    return digest.value();
}

} // namespace

Readout withHead(Readout readout, const TaughtHead& head)
{
    readout.hidden.reset();
    if (head.hiddenUnits() > 0)
        readout.hidden = Linear(head.layers.front().weight, head.layers.front().bias);
    readout.head = Linear(head.layers.back().weight, head.layers.back().bias);
    return readout;
}

Model withHead(const Model& model, const TaughtHead& head, std::vector<std::string> labels)
{
    eigen_assert(head.features() == model.readout.featureCount(model.shape.width));
    Model taught = model;
    taught.readout = withHead(model.readout, head);
    taught.readout.labels = std::move(labels);
    taught.shape.classes = head.classes();
    taught.shape.scoring = Scoring::Softmax;
    taught.shape.parameters.head = 0;
    for (const HeadLayer& layer : head.layers)
        taught.shape.parameters.head += layer.weight.size() + layer.bias.size();
    return taught;
}

std::string fingerprint(const Model& model, const Progress& progress)
{
    std::vector<std::uint64_t> blocks(model.blocks.size());
    parallelFor(int(blocks.size()), [&](int layer) {
        progress.throwIfCancelled();
        blocks[layer] = blockDigest(model.blocks[layer]);
    });

    // A hybrid's stem is left out: its filters are standardised on loading, and CPUs may round that differently.
    WeightDigest digest;
    digest.addLinear(model.embedding.projection);
    digest.addValues(model.embedding.prefixTokens);
    digest.addValues(model.embedding.prefixPositions);
    digest.addValues(model.embedding.patchPositions);
    digest.addNorm(model.embedding.norm);
    digest.addNorm(model.embedding.patchNorm);
    digest.addNorm(model.embedding.projectedNorm);
    for (const std::uint64_t block : blocks)
        digest.addWord(block);
    digest.addNorm(model.readout.tokenNorm);
    digest.addWord(std::uint64_t(model.readout.pooling));
    digest.addNorm(model.readout.pooledNorm);

    std::ostringstream text;
    text << std::hex << std::setw(16) << std::setfill('0') << digest.value();
    return text.str();
}

} // namespace vitrine
