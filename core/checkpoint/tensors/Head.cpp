#include "core/checkpoint/tensors/Head.h"

#include "core/checkpoint/formats/CheckpointFile.h"

#include <algorithm>
#include <set>

// A state dictionary has layers but not what connects them, so only a head of one linear layer can be trusted.

namespace vitrine {
namespace {

/// "a.b.weight" -> "a.b"
std::string parentName(const std::string& name)
{
    const std::size_t dot = name.rfind('.');
    return name.substr(0, dot == std::string::npos ? 0 : dot);
}

class HeadChooser {
public:
    HeadChooser(Backbone& backbone, Warnings& warnings)
        : m_backbone(backbone), m_extras(backbone.extras), m_warnings(warnings)
    {
    }

    AdoptedHead run()
    {
        std::erase_if(m_extras, [&](const auto& entry) { return isTrainingState(entry.first, entry.second); });
        for (const auto& [name, tensor] : m_extras) {
            if (isOfLayer(name) && !mentions(ownPart(name), "decode"))
                m_layers.insert(parentName(name));
        }
        if (!adoptLibrarysHead())
            adoptLoneLayer();
        if (!m_extras.empty())
            warnOfTheRest();
        return {!m_layers.empty(), m_ownName};
    }

private:
    /// Without the prefix that it shares with the backbone.
    std::string ownPart(const std::string& name) const
    {
        const std::string& root = m_backbone.place.root;
        const auto shared = std::mismatch(name.begin(), name.end(), root.begin(), root.end()).first - name.begin();
        return name.substr(name.substr(0, shared).rfind('.') + 1);
    }

    static bool isOfLayer(const std::string& name)
    {
        return name.ends_with(".weight") || name.ends_with(".bias") || mentions(name, ".weight_") ||
               mentions(name, ".parametrizations.") || mentions(name, ".running_") || mentions(name, ".in_proj_");
    }

    /// What a loss, a metric or the training loop keeps. No prediction depends on it.
    bool isTrainingState(const std::string& name, const StoredTensor& tensor) const
    {
        const std::string own = ownPart(name);
        if (tensor.shape.empty() ||
            hasWord(own, {"loss", "losses", "criterion", "metric", "metrics", "optim", "scheduler"}))
            return true;
        if (!isOfLayer(name))
            return !tensor.isFloat() || (tensor.shape.size() < 2 && !hasWord(own, {"mean", "std"}));
        // The class weights of a loss of any name.
        return name.ends_with(".weight") && tensor.shape.size() == 1 && !mentions(own, "norm") &&
               !m_extras.contains(parentName(name) + ".bias");
    }

    Dimensions weightShape(const std::string& layer) const
    {
        const auto found = m_extras.find(layer + ".weight");
        return found == m_extras.end() ? Dimensions() : found->second.shape;
    }

    /// 0 unless the layer is linear.
    std::int64_t inputsOf(const std::string& layer) const
    {
        const Dimensions shape = weightShape(layer);
        return shape.size() == 2 ? shape[1] : 0;
    }

    bool has(const char* name) const { return m_backbone.tensors.contains(name); }
    bool isDinov2() const
    {
        return has("layers.0.layer_scale1.lambda1") || (has("blocks.0.ls1.gamma") && has("mask_token"));
    }

    /// The length of the vector that the library's own head reads.
    std::int64_t features() const
    {
        const auto hidden = m_backbone.tensors.find("pre_logits.fc.weight");
        return hidden == m_backbone.tensors.end() || hidden->second.shape.empty() ? m_backbone.width
                                                                                  : hidden->second.shape[0];
    }

    bool fits(const std::string& layer) const
    {
        const std::int64_t inputs = inputsOf(layer);
        return inputs > 0 && (inputs == features() || (isDinov2() && inputs == 2 * features()));
    }

    void adopt(const std::string& layer, const std::string& as)
    {
        for (const char* part : {".weight", ".bias"}) {
            if (auto node = m_extras.extract(layer + part))
                m_backbone.tensors[as + part] = std::move(node.mapped());
        }
        m_layers.erase(layer);
    }

    struct HeadNames {
        std::string scope; ///< The prefix of the library's whole model.
        std::string head;
        std::string second; ///< A head on the distillation token.
    };

    std::vector<HeadNames> libraryHeads() const
    {
        const std::string& root = m_backbone.place.root;
        switch (m_backbone.place.layout) {
        case Layout::Timm: return {{root, "head", "head_dist"}};
        case Layout::Torchvision: return {{root, "heads.head"}, {root, "heads"}};
        case Layout::VitPytorch: return {{root, "mlp_head"}};
        case Layout::Tower:
        case Layout::Dinov3: return {};
        case Layout::Swin:
            if (m_backbone.place.library != Layout::Transformers)
                return {{root, "head.fc"}, {root, "head"}};
            break;
        case Layout::ResNet:
            if (m_backbone.place.library != Layout::Transformers)
                return {{root, "fc"}};
            break;
        case Layout::Transformers: break;
        }
        for (const std::string_view type : {"vit.", "deit.", "dinov2.", "dinov2_with_registers.", "swin.", "resnet."}) {
            if (root.ends_with(type)) {
                const std::string scope = root.substr(0, root.size() - type.size());
                return {{scope, type == "resnet." ? "classifier.1" : "classifier"},
                        {scope, "cls_classifier", "distillation_classifier"}};
            }
        }
        return {};
    }

    bool adoptLibrarysHead()
    {
        for (const HeadNames& names : libraryHeads()) {
            const std::string head = names.scope + names.head;
            const std::string second = names.scope + names.second;
            if (!fits(head))
                continue;
            const bool isPair = !names.second.empty() && weightShape(second) == weightShape(head);
            const std::int64_t classes = weightShape(head).front();
            // Another layer may come before this head, read its outputs, or stand in for one from pre-training.
            const auto castsDoubt = [&](const std::string& layer) {
                return layer != head && !(isPair && layer == second) &&
                       (layer.starts_with(names.scope) || inputsOf(layer) == classes ||
                        (classes >= 1000 && fits(layer)));
            };
            if (std::ranges::any_of(m_layers, castsDoubt))
                return false;
            const bool joinsMean = isDinov2() && m_backbone.place.layout == Layout::Transformers;
            if (inputsOf(head) != (joinsMean ? 2 : 1) * features() || has("pooler.dense.weight"))
                m_ownName = ownPart(head);
            adopt(head, "head");
            if (isPair)
                adopt(second, "head_dist");
            return true;
        }
        return false;
    }

    bool isNamedAsClassifier(const std::string& layer) const
    {
        const std::string own = ownPart(layer);
        const auto says = [&](const char* part) { return mentions(own, part); };
        return own.find_first_not_of("0123456789.") == std::string::npos ||
               (!says("proj") &&
                std::ranges::any_of(std::initializer_list<const char*>{"head", "class", "cls", "clf", "fc", "lin",
                                                                       "dense", "out", "logit", "regress", "final",
                                                                       "last", "probe", "mlp"},
                                    says));
    }

    /// One linear layer of any name, or a sequence of a LayerNorm and one.
    void adoptLoneLayer()
    {
        if (m_layers.empty() || m_layers.size() > 2)
            return;
        const std::string first = *m_layers.begin();
        const std::string head = *m_layers.rbegin();
        const bool hasNorm = first != head;
        if (!fits(head) || !isNamedAsClassifier(head))
            return;
        if (hasNorm) {
            const bool isLayerNorm = weightShape(first) == Dimensions{m_backbone.width} &&
                                     m_extras.contains(first + ".bias") && !m_extras.contains(first + ".running_mean");
            if (!isLayerNorm || first != parentName(head) + ".0" || inputsOf(head) != m_backbone.width ||
                has("fc_norm.weight") || has("pre_logits.fc.weight"))
                return;
            adopt(first, "head_norm");
        }
        if (!takesLibrarysPlace(head))
            m_ownName = ownPart(head);
        adopt(head, "head");
    }

    /// The library's own forward pass feeds a sequence that was put in the place of its head, and Meta's linear_head.
    bool takesLibrarysPlace(const std::string& head) const
    {
        if (inputsOf(head) != features())
            return head == "linear_head" && m_backbone.place.root == "backbone.";
        const bool isPlain =
            !has("pooler.dense.weight") && !(isDinov2() && m_backbone.place.layout == Layout::Transformers);
        return isPlain && std::ranges::any_of(libraryHeads(), [&](const HeadNames& names) {
                   return parentName(head) == names.scope + names.head;
               });
    }

    void warnOfTheRest()
    {
        constexpr std::size_t mostNamed = 3;
        std::set<std::string> parts;
        for (const auto& [name, tensor] : m_extras) {
            const std::string own = ownPart(name);
            parts.insert(own.substr(0, own.find('.')));
        }
        std::string names;
        std::size_t named = 0;
        for (auto part = parts.begin(); part != parts.end() && named < mostNamed; ++part)
            names.append(named++ > 0 ? ", " : "").append(inQuotes(*part));
        if (parts.size() > named)
            names += " and " + std::to_string(parts.size() - named) + " more";
        const bool losesHead = !m_layers.empty() && !has("head.weight");
        m_warnings.push_back({pathText(m_backbone.file),
                              "Left out, since the file does not say how they are used: the tensors of " + names + "." +
                                  (losesHead ? " The model shows attention, and predicts nothing." : ""),
                              losesHead ? "For predictions, teach it classes, or save it with exactly one linear layer "
                                          "after the backbone, and no unused head."
                                        : "",
                              Warning::Code::TensorsLeftOut});
    }

    Backbone& m_backbone;
    StoredTensors& m_extras;
    Warnings& m_warnings;
    std::set<std::string> m_layers; ///< These extra layers could belong to a head.
    std::string m_ownName;
};

} // namespace

AdoptedHead adoptHead(Backbone& backbone, Warnings& warnings)
{
    return HeadChooser(backbone, warnings).run();
}

} // namespace vitrine
