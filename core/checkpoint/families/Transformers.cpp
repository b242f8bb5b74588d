#include "core/checkpoint/families/Family.h"
#include "core/checkpoint/families/Recipes.h"
#include "core/checkpoint/formats/CheckpointFile.h"

// The families of the transformers library: ViT (which DINO shares), DeiT, and DINOv2 with or without registers.

namespace vitrine {
namespace {

constexpr int widestConfiguredLayer = 1 << 17;

int dinov2MlpSize(const Config& config, const ModelShape& shape)
{
    const int plain = int(shape.width * config["mlp_ratio"].number(4, 0.01, 64));
    // A gated MLP has three matrices in place of two, so it is made a third narrower.
    const int size = shape.gatedMlp ? (plain * 2 / 3 + 7) / 8 * 8 : plain;
    if (size == 0)
        config["mlp_ratio"].refuse("leaves the MLP empty");
    return size;
}

ModelShape transformersShape(const Config& config, const std::string& type)
{
    const bool isDinov2 = type.starts_with("dinov2");
    ModelShape shape;
    shape.family = isDinov2 ? "DINOv2" : type == "deit" ? "DeiT" : "ViT";
    shape.layers = config["num_hidden_layers"].integer(12, 1, 1024);
    shape.width = config["hidden_size"].integer(768, 1, widestConfiguredLayer);
    shape.heads = config["num_attention_heads"].integer(12, 1, 1024);
    if (shape.width % shape.heads != 0)
        config["num_attention_heads"].refuse("must divide the width, " + std::to_string(shape.width));
    shape.gatedMlp = isDinov2 && config["use_swiglu_ffn"].flag(false);
    shape.mlpSize =
        isDinov2 ? dinov2MlpSize(config, shape) : config["intermediate_size"].integer(3072, 1, widestConfiguredLayer);

    const int usualPatch = type == "dinov2" ? 14 : 16;
    const Size patch = config["patch_size"].size({usualPatch, usualPatch});
    if (patch.width != patch.height)
        refuseCheckpoint(config.file(), "The model's patches are not square.", "Use a model with square patches.");
    shape.patchSize = patch.width;
    if (const int channels = config["num_channels"].integer(3, 1, 1024); channels != 3) {
        refuseCheckpoint(config.file(), "The model reads " + std::to_string(channels) + "-channel images.",
                         "Use a model for RGB photos.");
    }
    shape.prefix.distillation = type == "deit";
    if (type == "dinov2_with_registers")
        shape.prefix.registers = config["num_register_tokens"].integer(4, 0, 1024);
    return shape;
}

BlockNames vitBlockNames(const Weights& weights, const std::string& root)
{
    // transformers 5 renamed the blocks in memory, so a saved state_dict() differs from save_pretrained().
    if (weights.hasPrefix(root + "layers.")) {
        return {.blocks = root + "layers.",
                .attentionNorm = "layernorm_before",
                .qkv = {"attention.q_proj", "attention.k_proj", "attention.v_proj"},
                .projection = "attention.o_proj",
                .mlpNorm = "layernorm_after",
                .widen = "mlp.fc1",
                .narrow = "mlp.fc2"};
    }
    return {.blocks = root + "encoder.layer.",
            .attentionNorm = "layernorm_before",
            .qkv = {"attention.attention.query", "attention.attention.key", "attention.attention.value"},
            .projection = "attention.output.dense",
            .mlpNorm = "layernorm_after",
            .widen = "intermediate.dense",
            .narrow = "output.dense"};
}

BlockNames dinov2BlockNames(const std::string& root, bool gated)
{
    return {.blocks = root + "encoder.layer.",
            .attentionNorm = "norm1",
            .qkv = {"attention.attention.query", "attention.attention.key", "attention.attention.value"},
            .projection = "attention.output.dense",
            .attentionScale = "layer_scale1.lambda1",
            .mlpNorm = "norm2",
            .widen = gated ? "mlp.weights_in" : "mlp.fc1",
            .narrow = gated ? "mlp.weights_out" : "mlp.fc2",
            .mlpScale = "layer_scale2.lambda1"};
}

/// Adds the weights to a model that has everything else.
Model readTransformers(Weights& weights, const Config& config, Model model)
{
    const std::string type = config["model_type"].text();
    const bool isDinov2 = type.starts_with("dinov2");
    const auto epsilon = float(config["layer_norm_eps"].number(isDinov2 ? 1e-6 : 1e-12, 1e-30, 1));
    ModelShape& shape = model.shape;
    // A model with a head keeps its backbone under the type's name.
    const std::string root = weights.hasPrefix(type + ".") ? type + "." : "";

    const std::string embeddings = root + "embeddings.";
    model.embedding.projection = weights.linear({embeddings + "patch_embeddings.projection"},
                                                {shape.width, 3, shape.patchSize, shape.patchSize});
    readTokens(weights,
               {embeddings + "cls_token", embeddings + "distillation_token", embeddings + "register_tokens",
                embeddings + "position_embeddings", PositionedTokens::AllButRegisters},
               model);
    if (type == "dinov2_with_registers" && shape.prefix.registers == 0)
        weights.ignore(embeddings + "register_tokens"); // stored even when it is empty

    BlockNames names = isDinov2 ? dinov2BlockNames(root, shape.gatedMlp) : vitBlockNames(weights, root);
    names.qkvBias = config["qkv_bias"].flag(true);
    readBlocks(weights, names, epsilon, model);

    model.readout.tokenNorm = weights.norm(root + "layernorm", shape.width, epsilon);
    shape.parameters.norms += weights.takeParameterCount();
    model.readout.firstPooledToken = shape.prefix.count();
    if (isDinov2 && weights.hasPrefix("classifier."))
        model.readout.pooling = Pooling::ClassAndMean;
    if (shape.prefix.distillation && weights.hasPrefix("cls_classifier."))
        readDistilledHead(weights, "cls_classifier", "distillation_classifier", model);
    else
        readHead(weights, "classifier", model);

    // Left over from pre-training: no classifier reads them.
    weights.ignore(embeddings + "mask_token");
    weights.ignore(root + "pooler.");
    return model;
}

} // namespace

Adapter transformersAdapter(const Config& config, const std::filesystem::path& folder)
{
    const std::string type = config["model_type"].text();
    if (type != "vit" && type != "deit" && type != "dinov2" && type != "dinov2_with_registers")
        refuseArchitecture(config, type);

    Model model;
    model.shape = transformersShape(config, type);
    const Size trained = config["image_size"].size({224, 224});
    model.embedding.trainedGrid = {trained.height / model.shape.patchSize, trained.width / model.shape.patchSize};
    if (model.embedding.trainedGrid.count() == 0)
        config["image_size"].refuse("is smaller than a patch");
    model.embedding.antialiasPositions = type == "dinov2_with_registers";
    model.activation =
        model.shape.gatedMlp ? Activation::Silu : activationNamed(config["hidden_act"], Activation::Gelu);
    model.recipe = transformersRecipe(folder, type, trained);
    return [config, model](Weights& weights) { return readTransformers(weights, config, model); };
}

} // namespace vitrine
