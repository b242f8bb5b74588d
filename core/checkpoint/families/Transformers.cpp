#include "core/checkpoint/families/Inference.h"

#include <set>

// The families of the transformers library: ViT (which DINO, MAE and MSN share), DeiT, and DINOv2 with or without
// registers.

namespace vitrine {
namespace {

class TransformersReader {
public:
    TransformersReader(Weights& weights, const CheckpointSource& source)
        : m_weights(weights), m_source(source), m_config(source.config), m_statedType(m_config["model_type"].text())
    {
    }

    Model read() &&
    {
        chooseType();
        readEmbedding();
        readEncoder();
        readClassifier();
        chooseRecipe();
        m_disagreements.report(m_config, m_model);
        return std::move(m_model);
    }

private:
    bool isDinov2() const { return m_type.starts_with("dinov2"); }

    /// What the config says, or implies by its silence. 0 without a config.
    int stated(const char* key, int usual) const
    {
        return m_config ? m_config[key].integer(usual, 1, widestConfiguredLayer) : 0;
    }

    void chooseType()
    {
        if (!m_weights.has("layers.0.layer_scale1.lambda1"))
            m_type = m_weights.has("embeddings.distillation_token") ? "deit" : "vit";
        else if (m_weights.has("embeddings.register_tokens") || m_statedType == "dinov2_with_registers")
            m_type = "dinov2_with_registers";
        else
            m_type = "dinov2";
        if (m_type == "vit" && (m_statedType == "vit_mae" || m_statedType == "vit_msn"))
            m_type = m_statedType;
        if (m_config && m_type != m_statedType)
            m_disagreements.add("type", m_statedType, m_type);
        m_model.shape.family = isDinov2()            ? "DINOv2"
                               : m_type == "deit"    ? "DeiT"
                               : m_type == "vit_mae" ? "MAE"
                               : m_type == "vit_msn" ? "MSN"
                                                     : "ViT";
    }

    void readEmbedding()
    {
        ModelShape& shape = m_model.shape;
        readPatchProjection(m_weights, "embeddings.patch_embeddings.projection", true, m_model);
        if (m_config) {
            const int usual = m_statedType == "dinov2" ? 14 : 16;
            const Size patch = m_config["patch_size"].size({usual, usual});
            m_disagreements.compare("patch's side", patch.width == shape.patchSize ? patch.height : patch.width,
                                    shape.patchSize);
            m_statedSize = m_config["image_size"].size({224, 224});
        }
        m_disagreements.compare("number of channels", stated("num_channels", 3), shape.channels);

        shape.prefix.distillation = m_type == "deit";
        if (m_weights.has("embeddings.register_tokens"))
            shape.prefix.registers = m_weights.dimension("embeddings.register_tokens", 3, 1);
        if (m_statedType == "dinov2_with_registers")
            m_disagreements.compare("number of registers", m_config["num_register_tokens"].integer(4, 0, 1024),
                                    shape.prefix.registers);
        const std::string positions = "embeddings.position_embeddings";
        chooseGrid(m_weights, m_source, positions, m_weights.dimension(positions, 3, 1),
                   {shape.prefix.count() - shape.prefix.registers}, m_statedSize, m_model);
        m_model.embedding.antialiasPositions = m_type == "dinov2_with_registers";
        readTokens(m_weights,
                   {"embeddings.cls_token", "embeddings.distillation_token", "embeddings.register_tokens", positions,
                    PositionedTokens::AllButRegisters},
                   m_model);
        m_weights.ignore("embeddings.mask_token");
    }

    void readEncoder()
    {
        ModelShape& shape = m_model.shape;
        shape.layers = m_weights.countNumbered("layers.");
        shape.mlpSize = m_weights.dimension("layers.0.mlp.fc2.weight", 2, 1);
        shape.gatedMlp = isDinov2() && m_weights.dimension("layers.0.mlp.fc1.weight", 2, 0) == 2 * shape.mlpSize;
        followTransformersConfig(m_source, m_config, {}, m_disagreements, m_model);
        if (!isDinov2())
            m_disagreements.compare("MLP's size", stated("intermediate_size", 3072), shape.mlpSize);

        chooseActivation(m_source,
                         shape.gatedMlp ? Activation::Silu : activationNamed(m_config["hidden_act"], Activation::Gelu),
                         true, m_model);
        const auto epsilon =
            float(m_config["layer_norm_eps"].number(isDinov2() || m_type == "vit_msn" ? 1e-6 : 1e-12, 1e-30, 1));
        readBlocks(m_weights,
                   {.blocks = "layers.",
                    .qkv = {"attention.q_proj", "attention.k_proj", "attention.v_proj"},
                    .parts = {{Part::AttentionNorm, "layernorm_before"},
                              {Part::Projection, "attention.o_proj"},
                              {Part::AttentionScale, isDinov2() ? "layer_scale1.lambda1" : ""},
                              {Part::MlpNorm, "layernorm_after"},
                              {Part::Widen, "mlp.fc1"},
                              {Part::Narrow, "mlp.fc2"},
                              {Part::MlpScale, "layer_scale2.lambda1"}},
                    .qkvBias = m_weights.has("layers.0.attention.q_proj.bias")},
                   epsilon, m_model);
        m_model.readout.tokenNorm = m_weights.norm("layernorm", shape.width, epsilon);
        shape.parameters.norms += m_weights.takeParameterCount();
        if (m_weights.hasPrefix("decoder."))
            readMaeDecoder(m_weights, m_config, epsilon, m_model);
    }

    void readClassifier()
    {
        m_model.readout.firstPooledToken = m_model.shape.prefix.count();
        readHead(m_weights, m_source, m_model);
        m_weights.ignore("pooler."); // Unless the head reads it, it is left over from pre-training.
        if (m_source.isClassifier)
            warnOfMissingHead(m_source, m_model);
    }

    void chooseRecipe()
    {
        if (!m_config && !m_source.processor)
            return chooseBareRecipe(m_source, m_model);
        // Only DINOv2 is meant to run at another size than that of its positions.
        chooseTransformersRecipe(m_source, m_type, m_statedSize, isDinov2(), m_model);
    }

    Weights& m_weights;
    const CheckpointSource& m_source;
    const Config& m_config;
    std::string m_statedType;
    std::string m_type;
    std::optional<Size> m_statedSize;
    Disagreements m_disagreements;
    Model m_model;
};

} // namespace

void requireTransformersArchitecture(const Config& config)
{
    const std::string type = config["model_type"].text();
    static const std::set<std::string> types = {
        "vit", "vit_mae", "vit_msn", "deit", "dinov2", "dinov2_with_registers", "dinov3_vit"};
    if (!types.contains(type) && !isTowerType(type))
        refuseArchitecture(config, type);
}

StatedSizes sizesStatedByTransformers(const Config& config)
{
    const std::string type = config["model_type"].text();
    const Config sizes = isTowerType(type) ? towerConfig(config, "vision") : config;
    return {sizes["hidden_size"].integer(type == "dinov3_vit" ? 384 : 768, 1, widestConfiguredLayer),
            sizes["num_hidden_layers"].integer(12, 1, widestConfiguredLayer)};
}

Model readTransformers(Weights& weights, const CheckpointSource& source)
{
    return TransformersReader(weights, source).read();
}

} // namespace vitrine
