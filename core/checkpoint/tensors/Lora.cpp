#include "core/checkpoint/tensors/Lora.h"

#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/tensors/MergedTensors.h"

#include <algorithm>
#include <cmath>
#include <regex>

namespace vitrine {
namespace {

constexpr const char* matchAdapter = "Check that \"base_model_name_or_path\" names the model that it was trained on.";
constexpr const char* mergeInPeft = "Merge it with merge_and_unload(), and save the model.";

/// What an adapter holds for one layer.
struct LoraLayer {
    std::optional<StoredTensor> a;
    std::optional<StoredTensor> b;
    std::optional<StoredTensor> bias;    ///< The bias belongs to B.
    std::optional<StoredTensor> lengths; ///< DoRA's.
};

/// The ranks need no such look-up: the tensors have them.
double alphaOf(const Config& config, const std::string& layer)
{
    for (const Config& entry : config["alpha_pattern"].members()) {
        try {
            if (std::regex_match(layer, std::regex("(.*\\.)?(" + entry.key() + ")")))
                return entry.number(0, -1e9, 1e9);
        } catch (const std::regex_error&) {
            entry.refuse("has a key that is not a regular expression");
        }
    }
    return config["lora_alpha"].number(8, -1e9, 1e9);
}

/// The name that the tensor would have in the model without PEFT's wrappers.
std::string unwrappedName(const std::string& stored)
{
    std::string name = withoutWrappers(stored);
    if (const std::string_view outer = "base_model.model."; name.starts_with(outer))
        name.erase(0, outer.size());
    for (const std::string_view wrapper : {".base_layer.", ".modules_to_save.", ".default."}) {
        if (const std::size_t at = name.find(wrapper); at != std::string::npos)
            name.erase(at, wrapper.size() - 1);
    }
    return name;
}

class LoraMerger {
public:
    LoraMerger(Backbone& backbone, const Config& config) : m_backbone(backbone), m_config(config) {}

    bool run(const StoredTensors& adapter)
    {
        for (const auto& [name, tensor] : adapter)
            sort(unwrappedName(name), tensor);
        findRoot();
        const bool bringsHead = std::ranges::any_of(m_whole, [&](const auto& entry) {
            return entry.first.ends_with(".weight") && !backboneName(entry.first) && !isForWords(entry.first);
        });
        if (bringsHead) {
            keepOnlySecondHead();
            m_backbone.place.root = m_root;
            // A base model from pre-training has a pooler, which the classifiers of transformers are built without.
            const std::string adapted = m_config["auto_mapping"]["base_model_class"].text();
            if (mentions(adapted, "ForImageClassification") ||
                (adapted.empty() && m_whole.contains("classifier.weight")))
                std::erase_if(m_backbone.tensors,
                              [&](const auto& entry) { return entry.first.starts_with("pooler.") && !m_adaptsPooler; });
        }
        for (auto& [name, tensor] : m_whole) {
            if (bringsHead && !backboneName(name))
                m_backbone.extras[name] = tensor;
            else if (StoredTensor& base = target(name); base.shape == tensor.shape)
                base = tensor;
            else
                refuseMisfit(name);
        }
        for (const auto& [name, layer] : m_layers)
            merge(name, layer);
        return bringsHead;
    }

private:
    /// A distilled DeiT averages two heads, of which an adapter may replace only one.
    void keepOnlySecondHead()
    {
        static const TextPairs pairs = {{"cls_classifier.", "distillation_classifier."}, {"head.", "head_dist."}};
        std::erase_if(m_backbone.extras, [&](const auto& entry) {
            return std::ranges::none_of(pairs, [&](const auto& pair) {
                const auto isReplaced = [&](std::string_view head) {
                    return m_whole.contains(std::string(head) + "weight");
                };
                return (entry.first.starts_with(pair.first) && isReplaced(pair.second)) ||
                       (entry.first.starts_with(pair.second) && isReplaced(pair.first));
            });
        });
    }

    void sort(const std::string& name, const StoredTensor& tensor)
    {
        if (mentions(name, ".original_module.") || name.ends_with(".num_batches_tracked"))
            return;
        if (!tensor.isFloat()) {
            refuseCheckpoint(tensor.file,
                             "The tensor " + inQuotes(tensor.name) + " has the type " + inQuotes(tensor.type) + ".",
                             "Use an adapter that is not quantised.");
        }
        if (hasWord(name, {"pooler"})) {
            if (!m_backbone.tensors.contains("pooler.dense.weight")) // It began at random, and was not saved.
                return;
            m_adaptsPooler = true;
        }
        const std::size_t at = name.find(".lora_");
        if (at == std::string::npos) {
            m_whole[name] = tensor;
            return;
        }
        LoraLayer& layer = m_layers[name.substr(0, at)];
        const std::string part = name.substr(at);
        if (part == ".lora_A.weight")
            layer.a = tensor;
        else if (part == ".lora_B.weight")
            layer.b = tensor;
        else if (part == ".lora_B.bias")
            layer.bias = tensor;
        else if (part.starts_with(".lora_magnitude_vector"))
            layer.lengths = tensor;
        else
            refuseCheckpoint(tensor.file,
                             "The tensor " + inQuotes(tensor.name) + " is of a kind of LoRA that is not supported.",
                             mergeInPeft);
    }

    /// A text tower's blocks have the very names of the image tower's, under another prefix.
    bool isForWords(const std::string& name) const
    {
        return m_backbone.place.layout == Layout::Tower &&
               (mentions(name, "text_") || mentions(name, "visual_projection"));
    }

    /// The model that was adapted may have had its backbone under another prefix than the base model's file has.
    void findRoot()
    {
        for (const auto& entry : m_layers) {
            const std::string name = entry.first + ".weight";
            if (isForWords(name))
                continue;
            for (std::size_t start = 0; start < entry.first.size(); start = name.find('.', start) + 1) {
                m_root = name.substr(0, start);
                if (m_backbone.tensors.contains(standardName(name.substr(start), m_backbone.place.layout)))
                    return;
            }
        }
        m_root = m_backbone.place.root;
    }

    std::optional<std::string> backboneName(const std::string& name) const
    {
        if (!name.starts_with(m_root))
            return std::nullopt;
        const std::string standard = standardName(name.substr(m_root.size()), m_backbone.place.layout);
        return isBackboneName(standard, m_backbone.place.layout) ? std::optional(standard) : std::nullopt;
    }

    StoredTensor& target(const std::string& name)
    {
        if (const auto found = m_backbone.tensors.find(backboneName(name).value_or(""));
            found != m_backbone.tensors.end())
            return found->second;
        const std::string ending = "." + name.substr(name.starts_with(m_root) ? m_root.size() : 0);
        for (auto& [extra, tensor] : m_backbone.extras) {
            if (("." + extra).ends_with(ending))
                return tensor;
        }
        refuseCheckpoint(m_config.file(),
                         "The adapter changes " + inQuotes(name) + ", which the base model does not have.",
                         matchAdapter);
    }

    void merge(const std::string& name, const LoraLayer& layer)
    {
        StoredTensor& weight = target(name + ".weight");
        if (!layer.a || !layer.b || layer.lengths.has_value() != m_config["use_dora"].flag(false))
            refuseCheckpoint(m_config.file(), "The adapter's tensors for " + inQuotes(name) +
                                                  " are not those that its settings call for.");
        const StoredTensor& a = *layer.a;
        const StoredTensor& b = *layer.b;
        if (!weight.isFloat() || weight.shape.empty() || a.count() == 0 || a.shape.size() != weight.shape.size() ||
            !std::equal(a.shape.begin() + 1, a.shape.end(), weight.shape.begin() + 1))
            refuseMisfit(name);
        const std::int64_t rank = a.shape.front();
        const std::int64_t outputs = weight.shape.front();
        if (b.shape.empty() || b.shape.front() != outputs || b.count() / outputs != rank ||
            (layer.lengths && layer.lengths->count() != outputs))
            refuseMisfit(name);

        const auto scale =
            float(alphaOf(m_config, name) / (m_config["use_rslora"].flag(false) ? std::sqrt(rank) : double(rank)));
        weight = mergedWeight(weight, a, b, layer.lengths, scale);
        if (!layer.bias)
            return;
        StoredTensor& bias = target(name + ".bias");
        if (!bias.isFloat() || bias.shape != layer.bias->shape)
            refuseMisfit(name);
        bias = mergedBias(bias, *layer.bias, scale);
    }

    [[noreturn]] void refuseMisfit(const std::string& name) const
    {
        refuseCheckpoint(m_config.file(), "The adapter's " + inQuotes(name) + " does not have the base model's shape.",
                         matchAdapter);
    }

    Backbone& m_backbone;
    const Config& m_config;
    std::string m_root;
    std::map<std::string, LoraLayer> m_layers;
    StoredTensors m_whole; ///< Tensors that replace the base model's: saved modules and trained biases.
    bool m_adaptsPooler = false;
};

} // namespace

void requirePlainLora(const Config& config)
{
    const auto refuse = [&](const std::string& kind) {
        refuseCheckpoint(config.file(), "An adapter " + kind + " is not supported.", mergeInPeft);
    };
    if (const std::string type = config["peft_type"].text(); type != "LORA")
        refuse("of the type " + inQuotes(type));
    // Other ways to start, such as PiSSA, change the base model's weights too.
    const std::string start = config["init_lora_weights"].isText() ? config["init_lora_weights"].text() : "gaussian";
    if (start != "gaussian" && start != "eva" && start != "orthogonal")
        refuse("initialised by " + inQuotes(start));
    for (const char* key : {"layer_replication", "target_parameters", "trainable_token_indices",
                            "alora_invocation_tokens", "arrow_config", "kasa_config", "use_bdlora"}) {
        if (!config[key].members().empty())
            refuse("with " + inQuotes(key));
    }
    if (config["use_qalora"].flag(false))
        refuse("with \"use_qalora\"");
}

bool applyLora(Backbone& backbone, const Config& config, const StoredTensors& adapter)
{
    return LoraMerger(backbone, config).run(adapter);
}

} // namespace vitrine
