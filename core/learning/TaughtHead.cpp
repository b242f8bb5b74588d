#include "core/learning/TaughtHead.h"

#include "core/base/Digest.h"
#include "core/base/Parallel.h"
#include "core/model/Model.h"
#include "core/model/Stem.h"

#include <iomanip>
#include <sstream>

namespace vitrine {
namespace {

/// Files hold its result, so the order in which the weights are added below may not change.
class WeightDigest : public Digest {
public:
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
};

std::string digestText(std::uint64_t digest)
{
    std::ostringstream text;
    text << std::hex << std::setw(16) << std::setfill('0') << digest;
    return text.str();
}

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
    readout.headIsWords = false;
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
    if (const std::optional<AttentionPool>& pool = model.readout.attentionPool) {
        digest.addValues(pool->query);
        digest.addNorm(pool->mlpNorm);
        for (const Linear* layer : {&pool->keys, &pool->values, &pool->projection, &pool->widen, &pool->narrow})
            digest.addLinear(*layer);
    }
    return digestText(digest.value());
}

std::string stemFingerprint(const Model& model)
{
    return model.embedding.stem ? digestText(model.embedding.stem->digest()) : std::string();
}

std::string wholeFingerprint(const Model& model, const Progress& progress)
{
    WeightDigest digest;
    digest.addWord(std::stoull(fingerprint(model, progress), nullptr, 16));
    if (model.embedding.stem)
        digest.addWord(model.embedding.stem->digest());
    if (model.readout.hidden)
        digest.addLinear(*model.readout.hidden);
    if (model.readout.head)
        digest.addLinear(*model.readout.head);
    return digestText(digest.value());
}

} // namespace vitrine
