#include "core/checkpoint/families/Family.h"
#include "core/checkpoint/families/Recipes.h"
#include "core/checkpoint/families/TimmArchitecture.h"
#include "core/checkpoint/families/TimmStem.h"
#include "core/checkpoint/formats/CheckpointFile.h"

#include <cmath>

// The families of timm. Its configs say little, so sizes and optional parts are taken from the tensors.

namespace vitrine {
namespace {

class TimmReader {
public:
    TimmReader(Weights& weights, const Config& config, const TimmArchitecture& architecture, const Recipe& recipe)
        : m_weights(weights), m_config(config), m_arguments(config["model_args"]), m_architecture(architecture)
    {
        m_model.recipe = recipe;
        m_model.activation = architecture.activation;
        m_model.shape.family = architecture.family;
    }

    Model read() &&
    {
        readPatchEmbedding();
        readPrefixAndPositions();
        m_model.embedding.norm = optionalNorm("norm_pre", m_arguments["pre_norm"].flag(m_architecture.isClip));
        readEncoder();
        readPooling();
        readClassifier();
        return std::move(m_model);
    }

private:
    void readPatchEmbedding()
    {
        ModelShape& shape = m_model.shape;
        Embedding& embedding = m_model.embedding;
        shape.width = m_weights.dimension("patch_embed.proj.weight", 4, 0);
        const int side = m_weights.dimension("patch_embed.proj.weight", 4, 2);
        int channels = 3;
        shape.hasStem = m_architecture.isHybrid;
        if (shape.hasStem)
            embedding.stem = readTimmStem(m_weights, channels);
        shape.patchSize = shape.hasStem ? side * embedding.stem->stride() : side;
        // A norm straight after the embedding takes the place of its bias.
        embedding.projection = m_weights.linear({"patch_embed.proj"}, {shape.width, channels, side, side},
                                                !m_weights.hasPrefix("norm_pre.") && !m_architecture.isClip);
    }

    void readPrefixAndPositions()
    {
        PrefixTokens& prefix = m_model.shape.prefix;
        prefix.classToken = m_arguments["class_token"].flag(!m_architecture.poolsPatches) || m_weights.has("cls_token");
        prefix.distillation = prefix.classToken && m_weights.has("dist_token");
        prefix.registers = m_weights.has("reg_token") ? m_weights.dimension("reg_token", 3, 1) : 0;

        // The table has rows for all of the prefix tokens or for none.
        const int rows = m_weights.dimension("pos_embed", 3, 1);
        const Size size = m_arguments["img_size"].size(m_model.recipe.inputSize);
        Grid grid{size.height / m_model.shape.patchSize, size.width / m_model.shape.patchSize};
        const auto fits = [&] {
            return grid.count() > 0 && (rows == grid.count() || rows == grid.count() + prefix.count());
        };
        for (const int patches : {rows - prefix.count(), rows}) {
            if (!fits() && patches > 0) // trained at another size, which timm takes to be square
                grid.rows = grid.columns = int(std::sqrt(patches));
        }
        if (!fits())
            m_weights.refuse("pos_embed", "has " + std::to_string(rows) + " rows, which fit no grid of patches");
        m_model.embedding.trainedGrid = grid;
        m_model.embedding.antialiasPositions = true;
        const auto positioned = rows == grid.count() ? PositionedTokens::Patches : PositionedTokens::All;
        readTokens(m_weights, {"cls_token", "dist_token", "reg_token", "pos_embed", positioned}, m_model);
    }

    void readEncoder()
    {
        ModelShape& shape = m_model.shape;
        shape.heads = m_architecture.heads;
        if (shape.width % shape.heads != 0) {
            refuseCheckpoint(m_config.file(),
                             "The architecture's " + std::to_string(shape.heads) +
                                 " heads do not divide the weights' width of " + std::to_string(shape.width) + ".",
                             "Correct \"architecture\", or give \"num_heads\" under \"model_args\".");
        }
        while (m_weights.hasPrefix("blocks." + std::to_string(shape.layers) + "."))
            ++shape.layers;
        shape.layers = m_arguments["depth"].integer(shape.layers, 1, 1024);
        shape.mlpSize = m_weights.dimension("blocks.0.mlp.fc2.weight", 2, 1);
        shape.gatedMlp = m_weights.dimension("blocks.0.mlp.fc1.weight", 2, 0) == 2 * shape.mlpSize;

        BlockNames names{.blocks = "blocks.",
                         .attentionNorm = "norm1",
                         .qkv = {"attn.qkv"},
                         .projection = "attn.proj",
                         .mlpNorm = "norm2",
                         .widen = "mlp.fc1",
                         .narrow = "mlp.fc2",
                         .qkvBias = m_weights.has("blocks.0.attn.qkv.bias"),
                         .otherBiases = m_arguments["proj_bias"].flag(true)};
        // The original release of DeiT III spells LayerScale differently.
        for (const auto& [first, second] : {std::pair("ls1.gamma", "ls2.gamma"), std::pair("gamma_1", "gamma_2")}) {
            if (m_weights.has(names.blocks + "0." + first)) {
                names.attentionScale = first;
                names.mlpScale = second;
            }
        }
        readBlocks(m_weights, names, m_architecture.epsilon, m_model);
    }

    Pooling choosePooling() const
    {
        // timm does not read back the "global_pool" that it saves, but where the tensors rule out the class token it is
        // the only record of how the model was trained.
        const bool hasClassToken = m_model.shape.prefix.classToken;
        const bool pools = m_architecture.poolsPatches || !hasClassToken || m_weights.hasPrefix("fc_norm.");
        const Config setting =
            m_arguments["global_pool"] || !pools ? m_arguments["global_pool"] : m_config["global_pool"];
        const std::string name = setting.text(pools ? "avg" : "token");
        if (name == "avg" || (name.empty() && !hasClassToken))
            return Pooling::Mean;
        if (name == "max")
            return Pooling::Max;
        if (name == "avgmax")
            return Pooling::MeanAndMax;
        if ((name != "token" && !name.empty()) || !hasClassToken) {
            refuseCheckpoint(m_config.file(), "The pooling " + inQuotes(name) + " is not supported for this model.",
                             "Use a model that reads a class token, or pools by avg, max or avgmax.");
        }
        return Pooling::ClassToken;
    }

    void readPooling()
    {
        Readout& readout = m_model.readout;
        readout.pooling = choosePooling();
        readout.firstPooledToken = m_arguments["pool_include_prefix"].flag(false) ? 0 : m_model.shape.prefix.count();
        m_model.shape.readsMean = readout.pooling != Pooling::ClassToken;
        readout.pooledNorm = optionalNorm("fc_norm", false);
        readout.tokenNorm = optionalNorm("norm", !readout.pooledNorm && m_arguments["final_norm"].flag(true));
    }

    void readClassifier()
    {
        const Config settings = m_config["pretrained_cfg"];
        const int classes = m_config["num_classes"].integer(0, 0, 1 << 20);
        // Until a CLIP tower is fine-tuned, its "head" projects into the space shared with text, and names no classes.
        const std::string tag = settings["tag"].text();
        const bool projects = m_architecture.isClip && classes >= 512 && classes % 128 == 0 && !tag.empty() &&
                              tag.find("ft_") == std::string::npos && !m_config["label_names"];
        if (projects)
            m_weights.ignore("head.");
        else if (classes > 0 && !m_weights.has("head.weight"))
            m_weights.refuse("head.weight", "is missing");
        else if (m_model.shape.prefix.distillation && m_weights.hasPrefix("head."))
            readDistilledHead(m_weights, "head", "head_dist", m_model);
        else
            readHead(m_weights, "head", m_model);
        m_weights.ignore("mask_token");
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
    Config m_config;
    Config m_arguments;
    TimmArchitecture m_architecture;
    Model m_model;
};

} // namespace

Adapter timmAdapter(const Config& config)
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
    architecture.activation = activationNamed(arguments["act_layer"], architecture.activation);

    // Old files have their preprocessing at the top level.
    Recipe recipe = timmRecipe(config["pretrained_cfg"] ? config["pretrained_cfg"] : config, architecture.isDeit);
    if (!arguments["dynamic_img_size"].flag(false))
        recipe.inputSize = arguments["img_size"].size(recipe.inputSize);
    return [config, architecture, recipe](Weights& weights) {
        return TimmReader(weights, config, architecture, recipe).read();
    };
}

} // namespace vitrine
