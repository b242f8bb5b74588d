// Swin (Liu et al. 2021), from transformers, timm, torchvision or the paper's own code. The tensors show every size.

#include "core/checkpoint/families/Inference.h"
#include "core/checkpoint/families/Staged.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr float swinEpsilon = 1e-5F;
constexpr int mostSwinStages = 8;

/// `at` is what comes before a block's number.
Stage swinStageAt(const Weights& weights, const std::string& at, int width, int stride)
{
    const std::string table = at + "0.attn.relative_position_bias_table";
    const int offsets = int(std::lround(std::sqrt(weights.dimension(table, 2, 0))));
    const Stage stage{weights.countNumbered(at),      width,  weights.dimension(at + "0.mlp.fc2.weight", 2, 1),
                      weights.dimension(table, 2, 1), stride, (offsets + 1) / 2};
    if (offsets * offsets != weights.dimension(table, 2, 0) || offsets % 2 == 0 || stage.window > 64)
        weights.refuse(table, "is not that of a square window of at most 64 x 64 tokens");
    if (width % stage.heads != 0)
        weights.refuse(table, "has heads that do not divide the width");
    return stage;
}

/// Appends the blocks of the model's last stage.
void readSwinBlocks(Weights& weights, const std::string& at, float epsilon, Model& model)
{
    const Stage stage = model.shape.stages.back();
    const bool isFused = weights.has(at + "0.attn.qkv.weight");
    Model own{.shape = model.shape};
    own.shape.layers = stage.layers;
    readBlocks(weights,
               {.blocks = at,
                .qkv = isFused ? std::vector<std::string>{"attn.qkv"}
                               : std::vector<std::string>{"attn.q_proj", "attn.k_proj", "attn.v_proj"},
                .parts = {{Part::AttentionNorm, "norm1"},
                          {Part::Projection, "attn.proj"},
                          {Part::MlpNorm, "norm2"},
                          {Part::Widen, "mlp.fc1"},
                          {Part::Narrow, "mlp.fc2"}},
                .qkvBias = weights.has(at + (isFused ? "0.attn.qkv.bias" : "0.attn.q_proj.bias"))},
               epsilon, own);
    const int offsets = 2 * stage.window - 1;
    for (int index = 0; index < stage.layers; ++index) {
        const std::string block = at + std::to_string(index) + ".";
        model.blocks.emplace_back(std::move(own.blocks[index])).positionBias =
            weights.matrix(block + "attn.relative_position_bias_table", {offsets * offsets, stage.heads}, stage.heads);
        // These follow from the window and the input's size.
        weights.ignore(block + "attn.relative_position_index");
        weights.ignore(block + "attn_mask");
    }
    model.shape.parameters = own.shape.parameters;
    model.shape.parameters.attention += weights.takeParameterCount();
}

} // namespace

Model readSwin(Weights& weights, const CheckpointSource& source)
{
    const Config& config = source.config;
    Model model;
    ModelShape& shape = model.shape;
    shape.family = "Swin";
    shape.prefix.classToken = false;
    // timm merges patches at the start of a stage. The paper's code does at the end of the one before, and pads first.
    const bool mergesAtEnd = weights.hasPrefix("layers.0.downsample.");
    shape.windowRule = source.library == Layout::Transformers           ? WindowRule::Transformers
                       : source.library == Layout::Timm && !mergesAtEnd ? WindowRule::Timm
                                                                        : WindowRule::Torchvision;
    readPatchProjection(weights, "patch_embed.proj", true, model);
    const int firstWidth = shape.width;
    if (weights.hasPrefix("patch_embed.norm."))
        model.embedding.projectedNorm = weights.norm("patch_embed.norm", firstWidth, swinEpsilon);
    shape.parameters.embedding += weights.takeParameterCount();

    const auto epsilon = float(config["layer_norm_eps"].number(swinEpsilon, 1e-30, 1));
    for (int index = 0; index < std::clamp(weights.countNumbered("layers."), 1, mostSwinStages); ++index) {
        std::optional<PatchMerging> merging;
        int width = firstWidth;
        if (index > 0) {
            const std::string at = "layers." + std::to_string(index - int(mergesAtEnd)) + ".downsample.";
            width = weights.dimension(at + "reduction.weight", 2, 0);
            merging = {weights.norm(at + "norm", 4 * shape.width, swinEpsilon),
                       weights.linear({at + "reduction"}, {width, 4 * shape.width}, false)};
            shape.parameters.embedding += weights.takeParameterCount();
        }
        const std::string at = "layers." + std::to_string(index) + ".blocks.";
        addStage(swinStageAt(weights, at, width, shape.patchSize << index), shape);
        readSwinBlocks(weights, at, epsilon, model);
        model.blocks[shape.firstLayerOfStage(shape.layers - 1)].merging = std::move(merging);
    }
    model.readout.tokenNorm = weights.norm("norm", shape.width, epsilon);
    shape.parameters.norms += weights.takeParameterCount();
    chooseActivation(source, activationNamed(config["hidden_act"], Activation::Gelu), true, model);

    // One window covers the last grid of every published Swin.
    chooseStagedRecipe(source, "swin", shape.stages.back().window * shape.stages.back().stride, model);
    if (const Size size = model.recipe.inputSize;
        source.library == Layout::Timm && (size.width % shape.patchSize != 0 || size.height % shape.patchSize != 0))
        overruleInputSize(config.file(), size, model);
    Model first{.shape = shape.at(0), .embedding = model.embedding};
    readTokens(weights,
               {.positions = weights.has("pos_embed") ? "pos_embed" : "", .positioned = PositionedTokens::Patches},
               first);
    model.embedding = first.embedding;
    shape.parameters = first.shape.parameters;
    weights.ignore("mask_token");
    readMeanAndHead(weights, source, model);
    return model;
}

} // namespace vitrine
