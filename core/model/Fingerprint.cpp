#include "core/model/Fingerprint.h"

#include "core/base/Digest.h"
#include "core/base/Parallel.h"
#include "core/model/ResNet.h"
#include "core/model/Stem.h"
#include "core/model/Tensors.h"

#include <iomanip>
#include <sstream>

namespace vitrine {
namespace {

/// Returns a visitor that adds each tensor to `digest`.
auto addingTo(Digest& digest)
{
    return Overloaded{[&](Part, const Linear& linear) {
                          linear.readWeight([&](std::span<const float> rows) { digest.addValues(rows); });
                          digest.addValues(linear.bias());
                      },
                      [&](Part, const LayerNorm& norm) {
                          digest.addValues(norm.gain);
                          digest.addValues(norm.bias);
                      },
                      [&](Part, const auto& values) { digest.addValues(values); }};
}

/// Adds the read-out's tensors from `first` to `last`.
void addReadout(Digest& digest, const Readout& readout, Part first, Part last)
{
    forEachInReadout(readout, [&](Part part, const auto& tensor) {
        if (first <= part && part <= last)
            addingTo(digest)(part, tensor);
    });
}

std::string digestText(std::uint64_t digest)
{
    std::ostringstream text;
    text << std::hex << std::setw(16) << std::setfill('0') << digest;
    return text.str();
}

std::uint64_t backboneDigest(const Model& model, const Progress& progress)
{
    // Each block has a digest of its own, so that the blocks can be read in parallel.
    std::vector<Digest> blocks(model.blocks.size());
    parallelFor(int(blocks.size()), [&](int layer) {
        progress.throwIfCancelled();
        Digest block;
        forEachInBlock(model.blocks[layer], addingTo(block));
        forEachOfSwin(model.blocks[layer], addingTo(block));
        blocks[layer] = block;
    });

    Digest digest;
    if (model.resNet)
        addDigests(model.resNet->blocks, digest);
    else
        forEachInEmbedding(model.embedding, addingTo(digest));
    for (const Digest& block : blocks)
        digest.addWord(block.value());
    addReadout(digest, model.readout, Part::TokenNorm, Part::TokenNorm);
    digest.addWord(std::uint64_t(model.readout.pooling));
    addReadout(digest, model.readout, Part::PooledNorm, Part::AttentionPool);
    return digest.value();
}

} // namespace

std::string backboneFingerprint(const Model& model, const Progress& progress)
{
    return digestText(backboneDigest(model, progress));
}

std::string stemFingerprint(const Model& model)
{
    return model.embedding.stem ? digestText(model.embedding.stem->digest()) : std::string();
}

std::string wholeFingerprint(const Model& model, const Progress& progress)
{
    Digest digest;
    digest.addWord(backboneDigest(model, progress));
    if (model.embedding.stem)
        digest.addWord(model.embedding.stem->digest());
    addReadout(digest, model.readout, Part::HiddenLayer, Part::Head);
    return digestText(digest.value());
}

} // namespace vitrine
