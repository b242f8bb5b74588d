#include "core/checkpoint/families/Inference.h"

// DINOv3 in transformers (Siméoni et al. 2025): DINOv2's blocks, with rotary positions in place of a table.

namespace vitrine {
namespace {

BlockNames dinov3BlockNames(const Weights& weights)
{
    BlockNames names{.blocks = "layers.",
                     .qkv = {"attention.q_proj", "attention.k_proj", "attention.v_proj"},
                     .parts = {{Part::AttentionNorm, "norm1"},
                               {Part::Projection, "attention.o_proj"},
                               {Part::AttentionScale, "layer_scale1.lambda1"},
                               {Part::MlpNorm, "norm2"},
                               {Part::Widen, "mlp.up_proj"},
                               {Part::Narrow, "mlp.down_proj"},
                               {Part::MlpScale, "layer_scale2.lambda1"}},
                     .otherBiases = weights.has("layers.0.mlp.up_proj.bias"),
                     .gate = weights.has("layers.0.mlp.gate_proj.weight") ? "mlp.gate_proj" : "",
                     .projectionBias = weights.has("layers.0.attention.o_proj.bias")};
    for (const std::string& layer : names.qkv)
        names.qkvBiases.push_back(weights.has("layers.0." + layer + ".bias") ? layer + ".bias" : "");
    return names;
}

} // namespace

Model readDinov3(Weights& weights, const CheckpointSource& source)
{
    const Config& config = source.config;
    Disagreements disagreements;
    Model model;
    ModelShape& shape = model.shape;
    shape.family = "DINOv3";

    readPatchProjection(weights, "embeddings.patch_embeddings", true, model);
    if (weights.has("embeddings.register_tokens"))
        shape.prefix.registers = weights.dimension("embeddings.register_tokens", 3, 1);
    const Size size = config["image_size"].size({224, 224});
    model.embedding.trainedGrid = {size.height / shape.patchSize, size.width / shape.patchSize};
    readTokens(weights, {"embeddings.cls_token", "", "embeddings.register_tokens", "", PositionedTokens::Patches},
               model);
    weights.ignore("embeddings.mask_token");

    const BlockNames names = dinov3BlockNames(weights);
    shape.layers = weights.countNumbered("layers.");
    shape.mlpSize = weights.dimension("layers.0.mlp.down_proj.weight", 2, 1);
    shape.gatedMlp = !names.gate.empty();
    followTransformersConfig(source, config, {384, 12, 6}, disagreements, model);
    makeRotary(weights, config["rope_theta"].number(100, 1, 1e9), model);
    // The published models that have a gate use SiLU.
    chooseActivation(
        source, activationNamed(config["hidden_act"], shape.gatedMlp && !config ? Activation::Silu : Activation::Gelu),
        true, model);
    const auto epsilon = float(config["layer_norm_eps"].number(1e-5, 1e-30, 1));
    readBlocks(weights, names, epsilon, model);
    model.readout.tokenNorm = weights.norm("norm", shape.width, epsilon);
    shape.parameters.norms += weights.takeParameterCount();

    model.readout.firstPooledToken = shape.prefix.count();
    readHead(weights, source, model);
    chooseTransformersRecipe(source, "dinov3_vit", std::nullopt, true, model);
    disagreements.report(config, model);
    return model;
}

} // namespace vitrine
