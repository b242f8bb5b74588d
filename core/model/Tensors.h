// The one list of a model's tensors. Reading a checkpoint, writing one, training and fingerprints all walk it.
// Fingerprints and the saved state of a training run depend on its order, so a new tensor goes at the end of its group.
//
// Each function calls visit(part, tensor) with a Linear, a LayerNorm, a Matrix or a Vector, const or not as its
// argument is. An optional layer that the model lacks is left out, and a LayerScale that it lacks is empty.

#pragma once

#include "core/model/Model.h"

namespace vitrine {

enum class Part {
    PatchProjection,
    PrefixTokens,
    PrefixPositions,
    PatchPositions,
    EmbeddingNorm,
    AttentionNorm,
    Qkv,
    Projection,
    AttentionScale,
    MlpNorm,
    Widen,
    Narrow,
    MlpScale,
    TokenNorm,
    PooledNorm,
    AttentionPool,
    HiddenLayer,
    Head,
    Merging,
    PositionBias
};

/// Joins lambdas for the different types of tensor into one visitor.
template <typename... Visitors>
struct Overloaded : Visitors... {
    using Visitors::operator()...;
};
template <typename... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

/// A hybrid's stem is left out: it is never trained or written, and has a digest of its own.
void forEachInEmbedding(auto& embedding, const auto& visit)
{
    visit(Part::PatchProjection, embedding.projection);
    visit(Part::PrefixTokens, embedding.prefixTokens);
    visit(Part::PrefixPositions, embedding.prefixPositions);
    visit(Part::PatchPositions, embedding.patchPositions);
    for (auto* norm : {&embedding.norm, &embedding.patchNorm, &embedding.projectedNorm})
        if (*norm)
            visit(Part::EmbeddingNorm, **norm);
}

void forEachInBlock(auto& block, const auto& visit)
{
    visit(Part::AttentionNorm, block.attentionNorm);
    visit(Part::Qkv, block.qkv);
    visit(Part::Projection, block.projection);
    visit(Part::AttentionScale, block.attentionScale);
    visit(Part::MlpNorm, block.mlpNorm);
    visit(Part::Widen, block.widen);
    visit(Part::Narrow, block.narrow);
    visit(Part::MlpScale, block.mlpScale);
}

/// Swin is never trained or written here, so only fingerprints walk these.
void forEachOfSwin(auto& block, const auto& visit)
{
    if (block.merging) {
        visit(Part::Merging, block.merging->norm);
        visit(Part::Merging, block.merging->reduction);
    }
    if (block.positionBias.size() > 0)
        visit(Part::PositionBias, block.positionBias);
}

void forEachInReadout(auto& readout, const auto& visit)
{
    if (readout.tokenNorm)
        visit(Part::TokenNorm, *readout.tokenNorm);
    if (readout.pooledNorm)
        visit(Part::PooledNorm, *readout.pooledNorm);
    if (auto& pool = readout.attentionPool) {
        visit(Part::AttentionPool, pool->query);
        visit(Part::AttentionPool, pool->mlpNorm);
        for (auto* layer : {&pool->keys, &pool->values, &pool->projection, &pool->widen, &pool->narrow})
            visit(Part::AttentionPool, *layer);
    }
    if (readout.hidden)
        visit(Part::HiddenLayer, *readout.hidden);
    if (readout.head)
        visit(Part::Head, *readout.head);
}

void forEachTensor(auto& model, const auto& visit)
{
    forEachInEmbedding(model.embedding, visit);
    for (auto& block : model.blocks)
        forEachInBlock(block, visit);
    forEachInReadout(model.readout, visit);
}

} // namespace vitrine
