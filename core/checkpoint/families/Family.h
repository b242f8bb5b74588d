#pragma once

#include "core/checkpoint/Config.h"
#include "core/checkpoint/Notes.h"
#include "core/checkpoint/Weights.h"
#include "core/checkpoint/tensors/Head.h"
#include "core/checkpoint/tensors/Layout.h"
#include "core/model/Model.h"
#include "core/model/Tensors.h"
#include <map>

// A family's reader says what its library calls each part, and the functions here read the parts.

namespace vitrine {

struct TextEncoder;

inline constexpr int widestConfiguredLayer = 1 << 17;

/// What a reader is told beside the tensors.
struct CheckpointSource {
    std::filesystem::path file; ///< The subject of warnings.
    Layout layout = Layout::Timm;
    Layout library = layout; ///< As BackbonePlace has it.
    Config config;           ///< Empty for bare weights.
    Config processor;        ///< The image processor's settings in transformers, or empty.
    Notes notes;
    LoadOptions options;
    AdoptedHead head;
    bool isClassifier = false; ///< Its config or its adapter is of transformers' ForImageClassification.
    mutable Findings findings; ///< A reader adds its questions here.
};

/// These build a Model, and run once for each of the passes that Weights describes. The first chooses among the others.
Model readFamily(Weights& weights, const CheckpointSource& source);
Model readTransformers(Weights& weights, const CheckpointSource& source);
Model readTimm(Weights& weights, const CheckpointSource& source);
Model readVitPytorch(Weights& weights, const CheckpointSource& source);
Model readTower(Weights& weights, const CheckpointSource& source);
Model readDinov3(Weights& weights, const CheckpointSource& source);
Model readSwin(Weights& weights, const CheckpointSource& source);
Model readResNet(Weights& weights, const CheckpointSource& source);

/// Sets the traits that follow from the family's name, which no code outside the readers looks at.
void giveFamilyTraits(ModelShape& shape);
/// These run twice too. The second sets model.decoder.
TextEncoder readTextEncoder(Weights& weights, const CheckpointSource& source);
void readMaeDecoder(Weights& weights, const Config& config, float epsilon, Model& model);

/// Whether a config's model_type is that of CLIP or SigLIP, whole or the image tower alone.
bool isTowerType(const std::string& type);

/// These refuse an unsupported architecture, and need no weights.
void requireTransformersArchitecture(const Config& config);
void requireTimmArchitecture(const Config& config);

/// The width and the depth that a config is for, each 0 where it does not say.
struct StatedSizes {
    int width = 0;
    int layers = 0;
};
StatedSizes sizesStatedByTimm(const Config& config);
StatedSizes sizesStatedByTransformers(const Config& config);

/// The settings of the "vision" or the "text" tower. In old files, those that end in _dict win.
Config towerConfig(const Config& config, const std::string& tower);

/// Throws, naming `architecture` and what is supported.
[[noreturn]] void refuseArchitecture(const Config& config, const std::string& architecture);

Activation activationNamed(const Config& name, Activation fallback);

/// The channels of the photos that the convolution `name` reads. Refuses any but one or three, and other than 2-D.
int inputChannels(const Weights& weights, const std::string& name);
/// Reads the convolution that embeds the patches, and with it the width, the patch's side and the channels.
void readPatchProjection(Weights& weights, const std::string& name, bool hasBias, Model& model);

/// Which tokens have a row in the position table.
enum class PositionedTokens { Patches, AllButRegisters, All };

struct TokenNames {
    std::string classToken;
    std::string distillation;
    std::string registers;
    std::string positions; ///< Empty where they are rotary.
    PositionedTokens positioned = PositionedTokens::All;
    bool hasBatchAxis = true;
};

/// Reads the tokens of model.shape.prefix, and the positions of model.embedding.trainedGrid.
void readTokens(Weights& weights, const TokenNames& names, Model& model);

/// The names inside one block.
struct BlockNames {
    std::string blocks;                ///< What comes before a block's number.
    std::vector<std::string> qkv;      ///< One fused layer, or three.
    std::map<Part, std::string> parts; ///< The others. A part that the family lacks is left out, or has an empty name.
    bool qkvBias = true;
    bool otherBiases = true;
    std::string gate;                   ///< The first half of a gated MLP's `widen`, where it is a layer of its own.
    std::vector<std::string> qkvBiases; ///< In place of qkvBias: the tensors of q, k and v, with "" for one without.
    std::optional<bool> projectionBias; ///< The projection follows otherBiases unless this is set.
};

/// Reads the blocks that model.shape describes.
void readBlocks(Weights& weights, const BlockNames& names, float epsilon, Model& model);

/// Marks the model as rotary, once its heads are known. Refuses heads whose channels do not fall into fours.
void makeRotary(const Weights& weights, double base, Model& model);

/// Reads "attn_pool." in transformers' names or timm's, and makes it the model's pooling.
void readAttentionPool(Weights& weights, float epsilon, Model& model);

/// Reads the head, if adoptHead found one. That may change model.readout.pooling, which the reader has set to the
/// backbone's own or, where the file does not say, to the likeliest.
void readHead(Weights& weights, const CheckpointSource& source, Model& model, bool knowsPooling = true);

} // namespace vitrine
