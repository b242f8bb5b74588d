#pragma once

#include "core/checkpoint/Config.h"
#include "core/checkpoint/Weights.h"
#include "core/model/Model.h"

// A family is an adapter: it says what its library calls each part, and the functions here read the parts.

namespace vitrine {

/// Builds a Model, and runs once for each of the passes that Weights describes.
using Adapter = std::function<Model(Weights& weights)>;

/// These refuse an unsupported architecture at once, before any weight file is opened.
Adapter transformersAdapter(const Config& config, const std::filesystem::path& folder);
Adapter timmAdapter(const Config& config);

/// Throws, naming `architecture` and what is supported.
[[noreturn]] void refuseArchitecture(const Config& config, const std::string& architecture);

Activation activationNamed(const Config& name, Activation fallback);

/// Which tokens have a row in the position table.
enum class PositionedTokens { Patches, AllButRegisters, All };

struct TokenNames {
    std::string classToken;
    std::string distillation;
    std::string registers;
    std::string positions;
    PositionedTokens positioned = PositionedTokens::All;
};

/// Reads the tokens of model.shape.prefix, and the positions of model.embedding.trainedGrid.
void readTokens(Weights& weights, const TokenNames& names, Model& model);

/// The names inside one block. An empty one stands for a part that the family does not have.
struct BlockNames {
    std::string blocks; ///< What comes before a block's number.
    std::string attentionNorm;
    std::vector<std::string> qkv; ///< One fused layer, or three.
    std::string projection;
    std::string attentionScale;
    std::string mlpNorm;
    std::string widen;
    std::string narrow;
    std::string mlpScale;
    bool qkvBias = true;
    bool otherBiases = true;
};

/// Reads the blocks that model.shape describes.
void readBlocks(Weights& weights, const BlockNames& names, float epsilon, Model& model);

/// Reads the head that follows model.readout.pooling, if the checkpoint has one of that name.
void readHead(Weights& weights, const std::string& name, Model& model);
/// Reads two heads, on the class and the distillation token, whose logits are averaged.
void readDistilledHead(Weights& weights, const std::string& classHead, const std::string& distillationHead,
                       Model& model);

} // namespace vitrine
