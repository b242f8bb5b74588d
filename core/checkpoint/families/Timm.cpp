#include "core/checkpoint/families/Inference.h"
#include "core/checkpoint/families/Recipes.h"
#include "core/checkpoint/families/TimmArchitecture.h"
#include "core/checkpoint/families/TimmStem.h"
#include "core/checkpoint/formats/CheckpointFile.h"
#include <cmath>

// The families of timm, and the models of torchvision and Meta, which have the same parts. Sizes and optional parts
// are taken from the tensors. A config, if there is one, adds the heads, the preprocessing and the rarer settings.

namespace vitrine {
namespace {

TimmArchitecture configuredArchitecture(const Config& config)
{
    const std::string name = config["architecture"].text();
    std::optional<TimmArchitecture> named = timmArchitectureNamed(name);
    if (!named)
        refuseArchitecture(config, name);
    TimmArchitecture architecture = *named;

    const Config arguments = config["model_args"];
    for (const char* part : {"block_fn", "attn_layer", "mlp_layer", "embed_layer", "norm_layer", "embed_norm_layer"}) {
        if (arguments[part] && arguments[part].text() != "layernorm" && arguments[part].text() != "attn")
            refuseArchitecture(config, name + " with " + part + " = " + arguments[part].text());
    }
    if (arguments["norm_layer"])
        architecture.epsilon = TimmArchitecture().epsilon;
    architecture.heads = arguments["num_heads"].integer(architecture.heads, 1, 1024);
    architecture.width = arguments["embed_dim"].integer(architecture.width, 1, 1 << 20);
    architecture.layers = arguments["depth"].integer(architecture.layers, 1, 1024);
    architecture.patchSize = arguments["patch_size"].size({architecture.patchSize, architecture.patchSize}).width;
    architecture.activation = activationNamed(arguments["act_layer"], architecture.activation);
    return architecture;
}

/// DINOv2 and DeiT III both have LayerScale. Only DINOv2 has registers or gives its class token a position, and only
/// Meta's own files of it have a mask token.
bool looksLikeDinov2(const Weights& weights)
{
    if (!weights.has("blocks.0.ls1.gamma") || !weights.has("cls_token") || !weights.has("pos_embed"))
        return false;
    const int rows = weights.dimension("pos_embed", 3, 1);
    const auto side = int(std::lround(std::sqrt(rows - 1)));
    return weights.has("mask_token") || weights.has("reg_token") || weights.has("register_tokens") ||
           side * side == rows - 1;
}

TimmArchitecture inferredArchitecture(const Weights& weights, const Notes& notes)
{
    // A script may have changed the patch, and chooseHeads weighs the name's heads against the other notes.
    if (std::optional<TimmArchitecture> noted = notes.architecture;
        noted && noted->isClip == weights.hasPrefix("norm_pre.")) {
        noted->heads = noted->patchSize = 0;
        return *noted;
    }
    TimmArchitecture architecture{.family = "ViT"};
    if (weights.hasPrefix("patch_embed.backbone."))
        architecture.family = "ViT hybrid";
    else if (weights.has("dist_token"))
        architecture.family = "DeiT";
    else if (looksLikeDinov2(weights))
        architecture.family = "DINOv2";
    architecture.isClip = weights.hasPrefix("norm_pre.");
    if (architecture.isClip)
        architecture.epsilon = 1e-5F;
    return architecture;
}

class TimmReader {
public:
    TimmReader(Weights& weights, const CheckpointSource& source)
        : m_weights(weights), m_source(source), m_config(source.config), m_arguments(m_config["model_args"]),
          m_architecture(m_config ? configuredArchitecture(m_config) : inferredArchitecture(weights, source.notes))
    {
        m_model.shape.family = m_architecture.family;
    }

    Model read() &&
    {
        readPatchEmbedding();
        readPrefixAndPositions();
        m_model.embedding.norm = optionalNorm("norm_pre", m_arguments["pre_norm"].flag(m_architecture.isClip));
        readEncoder();
        readPooling();
        readClassifier();
        m_disagreements.report(m_config, m_model);
        return std::move(m_model);
    }

private:
    void readPatchEmbedding()
    {
        ModelShape& shape = m_model.shape;
        // A norm straight after the embedding takes the place of its bias.
        const bool hasBias =
            m_weights.has("patch_embed.proj.bias") || (!m_weights.hasPrefix("norm_pre.") && !m_architecture.isClip);
        shape.hasStem = m_weights.hasPrefix("patch_embed.backbone.");
        if (!shape.hasStem) {
            readPatchProjection(m_weights, "patch_embed.proj", hasBias, m_model);
            m_disagreements.compare("patch's side", m_architecture.patchSize, shape.patchSize);
            return;
        }
        const TimmStem stem = readTimmStem(m_weights);
        shape.channels = stem.inputs;
        shape.width = m_weights.dimension("patch_embed.proj.weight", 4, 0);
        const int side = m_weights.dimension("patch_embed.proj.weight", 4, 2);
        shape.patchSize = side * stem.layers->stride();
        m_model.embedding.stem = stem.layers;
        m_model.embedding.projection =
            m_weights.linear({"patch_embed.proj"}, {shape.width, stem.outputs, side, side}, hasBias);
    }

    void readPrefixAndPositions()
    {
        if (!m_weights.has("pos_embed") && !m_architecture.isRotary) {
            refuseCheckpoint(m_source.file,
                             "The weights have no table of positions, and do not say which rotary ones they use.",
                             "If this is DINOv3, put timm's config.json for the model beside them.");
        }
        PrefixTokens& prefix = m_model.shape.prefix;
        const bool hasMetasRegisters = m_weights.has("register_tokens");
        const std::string registers = hasMetasRegisters ? "register_tokens" : "reg_token";
        prefix.classToken = m_weights.has("cls_token");
        prefix.distillation = prefix.classToken && m_weights.has("dist_token");
        prefix.registers = m_weights.has(registers) ? m_weights.dimension(registers, 3, 1) : 0;

        // Old configs have their preprocessing at the top level.
        const Config settings = m_config["pretrained_cfg"] ? m_config["pretrained_cfg"]
                                : m_config["mean"]         ? m_config
                                                           : Config();
        std::optional<Size> stated;
        if (settings) {
            m_model.recipe = timmRecipe(settings, m_architecture.isDeit);
            stated = m_arguments["img_size"].size(m_model.recipe.inputSize);
            if (!m_arguments["dynamic_img_size"].flag(false))
                m_model.recipe.inputSize = *stated;
            const Size size = m_model.recipe.inputSize;
            if (const int side = m_model.shape.patchSize;
                m_arguments["dynamic_img_pad"].flag(false) && (size.width % side != 0 || size.height % side != 0))
                m_arguments["dynamic_img_pad"].refuse("must be false where the input is no multiple of the patch");
        }

        if (m_architecture.isRotary) {
            if (!stated)
                m_config["pretrained_cfg"].refuse("is missing");
            const int side = m_model.shape.patchSize;
            m_model.embedding.trainedGrid = {stated->height / side, stated->width / side};
            return readTokens(m_weights, {"cls_token", "", registers, "", PositionedTokens::Patches}, m_model);
        }

        // timm's table has rows for all of the prefix tokens or for none. Meta's has none for the registers.
        const int usual = prefix.count() - (hasMetasRegisters ? prefix.registers : 0);
        const int extra = chooseGrid(m_weights, m_source, "pos_embed", m_weights.dimension("pos_embed", 3, 1),
                                     {usual, 0}, stated, m_model);
        const auto positioned = extra == 0          ? PositionedTokens::Patches
                                : hasMetasRegisters ? PositionedTokens::AllButRegisters
                                                    : PositionedTokens::All;
        readTokens(m_weights, {"cls_token", "dist_token", registers, "pos_embed", positioned}, m_model);
        // Meta's DINOv2 antialiases only in the models with registers.
        const bool isMetas = !m_config && m_architecture.family == "DINOv2" && m_weights.has("mask_token");
        m_model.embedding.antialiasPositions = !isMetas || hasMetasRegisters;
        m_weights.ignore("mask_token");

        if (!stated)
            chooseBareRecipe(m_source, m_model);
        else if (!hasTrainedGrid(m_model, *stated))
            overruleInputSize(m_config.file(), *stated, m_model);
    }

    void readEncoder()
    {
        ModelShape& shape = m_model.shape;
        shape.layers = m_weights.countNumbered("blocks.");
        shape.mlpSize = m_weights.dimension("blocks.0.mlp.fc2.weight", 2, 1);
        const bool splitsQkv = m_source.notes.origin != Origin::Known;
        const bool splitsGate = m_weights.has("blocks.0.mlp.fc1_g.weight");
        shape.gatedMlp = splitsGate || m_weights.dimension("blocks.0.mlp.fc1.weight", 2, 0) == 2 * shape.mlpSize;
        m_disagreements.compare("width", m_architecture.width, shape.width);
        m_disagreements.compare("number of layers", m_architecture.layers, shape.layers);
        chooseHeads(m_source, m_architecture.heads, m_model);
        if (m_architecture.isRotary)
            makeRotary(m_weights, m_arguments["rope_temperature"].number(100, 1, 1e9), m_model);
        chooseActivation(m_source,
                         shape.gatedMlp && !m_arguments["act_layer"] ? Activation::Silu : m_architecture.activation,
                         m_config || m_source.notes.architecture || !m_architecture.isClip, m_model);

        readBlocks(m_weights,
                   {.blocks = "blocks.",
                    .qkv = splitsQkv ? std::vector<std::string>{"attn.query", "attn.key", "attn.value"}
                                     : std::vector<std::string>{"attn.qkv"},
                    .parts = {{Part::AttentionNorm, "norm1"},
                              {Part::Projection, "attn.proj"},
                              {Part::AttentionScale, m_weights.has("blocks.0.ls1.gamma") ? "ls1.gamma" : ""},
                              {Part::MlpNorm, "norm2"},
                              {Part::Widen, splitsGate ? "mlp.fc1_x" : "mlp.fc1"},
                              {Part::Narrow, "mlp.fc2"},
                              {Part::MlpScale, "ls2.gamma"}},
                    .qkvBias = m_weights.has(splitsQkv ? "blocks.0.attn.query.bias" : "blocks.0.attn.qkv.bias"),
                    .otherBiases = m_weights.has("blocks.0.attn.proj.bias"),
                    .gate = splitsGate ? "mlp.fc1_g" : "",
                    .qkvBiases = m_weights.has("blocks.0.attn.q_bias")
                                     ? std::vector<std::string>{"attn.q_bias", "", "attn.v_bias"}
                                     : std::vector<std::string>()},
                   m_architecture.epsilon, m_model);
    }

    Pooling choosePooling()
    {
        static const std::map<std::string, Pooling> poolings = {{"token", Pooling::ClassToken},
                                                                {"avg", Pooling::Mean},
                                                                {"max", Pooling::Max},
                                                                {"avgmax", Pooling::MeanAndMax}};
        const std::string stated =
            m_arguments["global_pool"].text(m_config["global_pool"].text(m_config ? "" : m_source.notes.pooling));
        if (!stated.empty() && !poolings.contains(stated)) {
            refuseCheckpoint(m_config ? m_config.file() : m_source.file,
                             "The pooling " + inQuotes(stated) + " is not supported for this model.",
                             "Use a model that reads a class token, or pools by avg, max, avgmax or map.");
        }

        // Unless it is told otherwise, timm puts the last norm after the pooling just where it pools the patches.
        const bool statesPatches = !stated.empty() && stated != "token";
        const bool normIsNoSign = m_arguments["fc_norm"] || (!m_config && !stated.empty()) ||
                                  m_architecture.poolsPatches || !m_arguments["final_norm"].flag(true);
        const bool pools = !m_model.shape.prefix.classToken ||
                           (normIsNoSign ? statesPatches || (stated.empty() && m_architecture.poolsPatches)
                                         : m_weights.hasPrefix("fc_norm."));
        const std::string name = !pools ? "token" : statesPatches ? stated : "avg";
        if (m_config && !stated.empty() && name != stated)
            m_disagreements.add("pooling", stated, name);
        m_knowsPooling = !pools || !stated.empty() || m_architecture.poolsPatches;
        return poolings.at(name);
    }

    void readPooling()
    {
        Readout& readout = m_model.readout;
        if (m_weights.hasPrefix("attn_pool."))
            readAttentionPool(m_weights, m_architecture.epsilon, m_model);
        else
            readout.pooling = choosePooling();
        // The class that builds DINOv3 gives its pooling head every token, and the exact GELU whatever the blocks have.
        const bool poolsAsDinov3 =
            m_architecture.isRotary && readout.attentionPool && !m_source.options.guessesAsBefore;
        if (poolsAsDinov3) {
            readout.attentionPool->activation = Activation::Gelu;
            if (const Config heads = m_arguments["attn_pool_num_heads"];
                heads && heads.integer(0, 1, 1024) != m_model.shape.heads)
                heads.refuse("must be the blocks' number of heads");
        }
        readout.firstPooledToken =
            m_arguments["pool_include_prefix"].flag(poolsAsDinov3) ? 0 : m_model.shape.prefix.count();
        m_model.shape.readsMean = readout.pooling != Pooling::ClassToken;
        readout.pooledNorm = optionalNorm("fc_norm", false);
        readout.tokenNorm = optionalNorm(
            "norm",
            !readout.pooledNorm && m_arguments["final_norm"].flag(m_arguments["use_post_transformer_norm"].flag(true)));
    }

    void readClassifier()
    {
        const int classes = m_config["num_classes"].integer(0, 0, 1 << 20);
        // Until a CLIP tower is fine-tuned, its "head" projects into the space shared with text, with no bias.
        const std::string tag = m_config["pretrained_cfg"]["tag"].text();
        const bool isUnbiased = !m_weights.has("head.bias") || m_weights.isZero("head.bias");
        if (m_architecture.isClip && classes >= 512 && classes % 128 == 0 && !tag.empty() && !mentions(tag, "ft_") &&
            !m_config["label_names"] &&
            (m_source.options.guessesAsBefore || (isUnbiased && !m_arguments["num_classes"])))
            return m_weights.ignore("head.");
        readHead(m_weights, m_source, m_model, m_knowsPooling);
        if (classes > 0)
            warnOfMissingHead(m_source, m_model);
    }

    std::optional<LayerNorm> optionalNorm(const std::string& name, bool required)
    {
        if (!required && !m_weights.hasPrefix(name + "."))
            return std::nullopt;
        LayerNorm norm = m_weights.norm(name, m_model.shape.width, m_architecture.epsilon);
        m_model.shape.parameters.norms += m_weights.takeParameterCount();
        return norm;
    }

    Weights& m_weights;
    const CheckpointSource& m_source;
    const Config& m_config;
    Config m_arguments;
    TimmArchitecture m_architecture;
    Disagreements m_disagreements;
    bool m_knowsPooling = true;
    Model m_model;
};

} // namespace

void requireTimmArchitecture(const Config& config)
{
    configuredArchitecture(config);
}

StatedSizes sizesStatedByTimm(const Config& config)
{
    // timm saves the name that the model was built from whatever arguments changed it, but its true width.
    const TimmArchitecture architecture = configuredArchitecture(config);
    const Config arguments = config["model_args"];
    const int width =
        arguments["embed_dim"] ? architecture.width : config["num_features"].integer(architecture.width, 1, 1 << 20);
    const bool isAsNamed = !arguments["embed_dim"] && width == architecture.width;
    return {width, isAsNamed || arguments["depth"] ? architecture.layers : 0};
}

Model readTimm(Weights& weights, const CheckpointSource& source)
{
    return TimmReader(weights, source).read();
}

} // namespace vitrine
