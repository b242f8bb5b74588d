#include "core/checkpoint/families/Inference.h"
#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/model/TextEncoder.h"

#include <algorithm>
#include <cmath>

// CLIP (Radford et al. 2021) and SigLIP (Zhai et al. 2023) in transformers: an image tower and a text tower of the same
// blocks. Fixed-resolution SigLIP 2 differs from SigLIP only in its vocabulary.

namespace vitrine {
namespace {

constexpr const char* textPositions = "text.embeddings.position_embedding.weight";
constexpr const char* textTokens = "text.embeddings.token_embedding.weight";
constexpr int siglip2Vocabulary = 256'000;
constexpr int clipEndToken = 49'407;

/// Reads the blocks under `prefix`, in a model whose width is set, and returns the norms' epsilon.
float readTowerBlocks(Weights& weights, const CheckpointSource& source, const std::string& prefix, const Config& config,
                      bool isClip, Model& model)
{
    chooseActivation(source,
                     activationNamed(config["hidden_act"], isClip ? Activation::QuickGelu : Activation::GeluTanh),
                     !isClip || source.config, model);
    model.shape.layers = weights.countNumbered(prefix);
    model.shape.mlpSize = weights.dimension(prefix + "0.mlp.fc2.weight", 2, 1);
    const auto epsilon = float(config["layer_norm_eps"].number(isClip ? 1e-5 : 1e-6, 1e-30, 1));
    readBlocks(weights,
               {.blocks = prefix,
                .qkv = weights.has(prefix + "0.self_attn.qkv.weight")
                           ? std::vector<std::string>{"self_attn.qkv"}
                           : std::vector<std::string>{"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"},
                .parts = {{Part::AttentionNorm, "layer_norm1"},
                          {Part::Projection, "self_attn.out_proj"},
                          {Part::MlpNorm, "layer_norm2"},
                          {Part::Widen, "mlp.fc1"},
                          {Part::Narrow, "mlp.fc2"}}},
               epsilon, model);
    return epsilon;
}

class TowerReader {
public:
    TowerReader(Weights& weights, const CheckpointSource& source)
        : m_weights(weights), m_source(source), m_config(towerConfig(source.config, "vision")),
          m_isClip(weights.has("embeddings.cls_token"))
    {
    }

    Model read() &&
    {
        m_model.shape.family = m_isClip ? "CLIP" : "SigLIP";
        readEmbedding();
        m_epsilon = readTowerBlocks(m_weights, m_source, "layers.", m_config, m_isClip, m_model);
        followTransformersConfig(m_source, m_config, {}, m_disagreements, m_model);
        if (m_isClip)
            m_model.embedding.norm = norm("pre_layrnorm");
        readPooling();
        readWordSpace();
        readHead(m_weights, m_source, m_model);
        if (m_source.isClassifier)
            warnOfMissingHead(m_source, m_model);
        if (m_source.notes.origin != Origin::Known && !m_source.processor)
            chooseBareRecipe(m_source, m_model);
        else
            chooseTransformersRecipe(m_source, m_isClip ? "clip" : "siglip", m_statedSize, false, m_model);
        if (m_source.notes.origin != Origin::Known) // OpenCLIP crops with torchvision, as timm does.
            m_model.recipe.library = Library::Timm;
        m_disagreements.report(m_source.config, m_model);
        return std::move(m_model);
    }

private:
    LayerNorm norm(const std::string& name)
    {
        LayerNorm read = m_weights.norm(name, m_model.shape.width, m_epsilon);
        m_model.shape.parameters.norms += m_weights.takeParameterCount();
        return read;
    }

    void readEmbedding()
    {
        ModelShape& shape = m_model.shape;
        readPatchProjection(m_weights, "embeddings.patch_embedding", !m_isClip, m_model);
        if (m_source.config)
            m_statedSize = m_config["image_size"].size({224, 224});
        const std::string positions = "embeddings.position_embedding.weight";
        chooseGrid(m_weights, m_source, positions, m_weights.dimension(positions, 2, 0), {int(m_isClip)}, m_statedSize,
                   m_model);
        shape.prefix.classToken = m_isClip;
        readTokens(m_weights, {.classToken = "embeddings.cls_token", .positions = positions, .hasBatchAxis = false},
                   m_model);
        m_weights.ignore("embeddings.position_ids");
    }

    void readPooling()
    {
        Readout& readout = m_model.readout;
        readout.firstPooledToken = m_model.shape.prefix.count();
        // The library's classifiers read the patches' mean, and CLIP's leaves out the last norm.
        const bool classifies = m_source.isClassifier && m_weights.has("head.weight");
        if (classifies && m_isClip)
            m_weights.ignore("post_layernorm.");
        else
            readout.tokenNorm = norm("post_layernorm");
        if (!classifies && m_weights.hasPrefix("attn_pool.")) {
            readAttentionPool(m_weights, m_epsilon, m_model);
        } else if (classifies || !m_isClip) {
            m_weights.ignore("attn_pool.");
            readout.pooling = Pooling::Mean;
            m_model.shape.readsMean = true;
        }
    }

    float scalar(const std::string& name)
    {
        const Matrix value = m_weights.matrix(name, m_weights.shape(name).empty() ? Dimensions() : Dimensions{1}, 1);
        return m_weights.isReading() ? value(0, 0) : 0;
    }

    void readWordSpace()
    {
        ModelShape& shape = m_model.shape;
        if (m_weights.hasPrefix("text.") && m_model.readout.pooling != Pooling::Mean) {
            shape.textLength = m_weights.dimension(textPositions, 2, 0);
            if (!m_isClip && m_weights.dimension(textTokens, 2, 0) == siglip2Vocabulary)
                shape.family = "SigLIP 2";
            WordSpace& space = m_model.readout.wordSpace.emplace();
            space.scale = std::exp(scalar("logit_scale"));
            if (!std::isnormal(space.scale))
                m_weights.refuse("logit_scale", "is out of range");
            if (m_isClip) {
                const int size = m_weights.dimension("visual_projection.weight", 2, 0);
                space.projection = m_weights.linear({"visual_projection"}, {size, shape.width}, false);
            } else {
                space.bias = scalar("logit_bias");
            }
            shape.parameters.head += m_weights.takeParameterCount();
        }
        for (const char* prefix : {"text", "visual_projection.", "logit_"})
            m_weights.ignore(prefix);
    }

    Weights& m_weights;
    const CheckpointSource& m_source;
    Config m_config;
    bool m_isClip;
    float m_epsilon = 0;
    std::optional<Size> m_statedSize;
    Disagreements m_disagreements;
    Model m_model;
};

} // namespace

Config towerConfig(const Config& config, const std::string& tower)
{
    if (config["model_type"].text().ends_with("_model"))
        return config;
    const Config older = config[tower + "_config_dict"];
    return older ? older : config[tower + "_config"];
}

bool isTowerType(const std::string& type)
{
    return type == "clip" || type == "clip_vision_model" || type == "siglip" || type == "siglip_vision_model";
}

Model readTower(Weights& weights, const CheckpointSource& source)
{
    return TowerReader(weights, source).read();
}

TextEncoder readTextEncoder(Weights& weights, const CheckpointSource& source)
{
    const Config config = towerConfig(source.config, "text");
    const bool isClip = weights.has("text_projection.weight");
    TextEncoder encoder;
    ModelShape& shape = encoder.transformer.shape;
    shape.width = weights.dimension(textTokens, 2, 1);
    if (!source.config && !source.options.guessesAsBefore) {
        refuseCheckpoint(source.file,
                         "The weights do not say how many heads the text encoder has, so it cannot read words.",
                         "Put the model's config.json or open_clip_config.json beside them.");
    }
    const int usualHeads = !source.config ? std::max(1, shape.width / 64) : isClip ? 8 : 12;
    shape.heads = config["num_attention_heads"].integer(usualHeads, 1, widestConfiguredLayer);
    if (shape.width % shape.heads != 0)
        weights.refuse(textTokens, "is of a width that does not split into " + std::to_string(shape.heads) + " heads");

    encoder.vocabulary = weights.dimension(textTokens, 2, 0);
    encoder.tokenEmbedding = weights.rowsOnDemand(textTokens, encoder.vocabulary, shape.width);
    encoder.positions =
        weights.matrix(textPositions, {weights.dimension(textPositions, 2, 0), shape.width}, shape.width);
    weights.ignore("text.embeddings.position_ids");
    shape.parameters.embedding = weights.takeParameterCount();

    const float epsilon = readTowerBlocks(weights, source, "text.layers.", config, isClip, encoder.transformer);
    encoder.norm = weights.norm("text.final_layer_norm", shape.width, epsilon);
    const std::string projection = isClip ? "text_projection" : "text.head";
    encoder.projection =
        weights.linear({projection}, {weights.dimension(projection + ".weight", 2, 0), shape.width}, !isClip);
    shape.parameters.head = weights.takeParameterCount();

    if (isClip) {
        // Old configs say 2, by a mistake that the library knows of. It then reads the token with the highest id.
        const int stated = config["eos_token_id"].integer(2, 0, 1 << 30);
        encoder.endToken = stated == 2 ? std::min(clipEndToken, encoder.vocabulary - 1) : stated;
        encoder.readsHighestToken = stated == 2;
    }
    return encoder;
}

} // namespace vitrine
