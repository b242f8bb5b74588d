#include "core/checkpoint/Notes.h"

#include "core/checkpoint/formats/CheckpointFile.h"

#include <charconv>
#include <cmath>

namespace vitrine {
namespace {

using NoteKeys = std::initializer_list<std::string_view>;

/// The values under any of `keys`, at the top or inside a script's arguments.
void findNotes(const Config& object, NoteKeys keys, std::vector<Config>& found, int depth = 0)
{
    for (const Config& entry : object.isObject() ? object.members() : std::vector<Config>()) {
        if (entry && std::ranges::count(keys, entry.key()) > 0)
            found.push_back(entry);
        // A pickled model of timm keeps the recipe of the weights that it started from, which training may not follow.
        if (depth < 3 && entry.key() != "pretrained_cfg" && entry.key() != "default_cfg")
            findNotes(entry, keys, found, depth + 1);
    }
}

template <typename Value>
std::optional<Value> unanimous(const std::vector<Value>& values)
{
    const bool agree = !values.empty() && std::ranges::count(values, values.front()) == std::ssize(values);
    return agree ? std::optional(values.front()) : std::nullopt;
}

std::optional<double> numberWithin(const Config& value, double least, double most)
{
    const double number = value.isNumber() ? value.number(0, -HUGE_VAL, HUGE_VAL) : least - 1;
    return number >= least && number <= most ? std::optional(number) : std::nullopt;
}

/// A lone number is not taken, since scripts also note the mean of their targets or their losses.
std::optional<std::array<float, 3>> channelsNoted(const Config& value)
{
    const std::vector<Config> numbers = value.isList() ? value.members() : std::vector<Config>();
    if (numbers.size() != 1 && numbers.size() != 3)
        return std::nullopt;
    std::array<float, 3> channels{};
    for (std::size_t i = 0; i < 3; ++i) {
        const std::optional<double> number = numberWithin(numbers[i % numbers.size()], 0, 1);
        if (!number)
            return std::nullopt;
        channels[i] = float(*number);
    }
    return channels;
}

/// From names by index, or indices by name. Empty unless every index has one name.
std::vector<std::string> classesNoted(const Config& value)
{
    const std::vector<Config> entries = value.isList() || value.isObject() ? value.members() : std::vector<Config>();
    std::vector<std::string> names(entries.size());
    for (const Config& entry : entries) {
        std::size_t index = names.size();
        const std::string& key = entry.key();
        if (entry.isText())
            std::from_chars(key.data(), key.data() + key.size(), index);
        else if (value.isObject())
            index = std::size_t(numberWithin(entry, 0, 1e9).value_or(1e9));
        if (index >= names.size() || !names[index].empty())
            return {};
        names[index] = entry.isText() ? entry.text() : key;
    }
    return names;
}

/// timm's spelling of a name from timm's hub, torchvision, Google or DINOv2.
std::string timmSpelling(std::string name)
{
    static const TextPairs spellings = {{"-", "_"},
                                        {"^vit_ti_", "^vit_tiny_patch"},
                                        {"^vit_s_", "^vit_small_patch"},
                                        {"^vit_b_", "^vit_base_patch"},
                                        {"^vit_l_", "^vit_large_patch"},
                                        {"^vit_h_", "^vit_huge_patch"},
                                        {"^dinov2_vits", "^vit_small_dinov2_patch"},
                                        {"^dinov2_vitb", "^vit_base_dinov2_patch"},
                                        {"^dinov2_vitl", "^vit_large_dinov2_patch"}};
    for (char& letter : name)
        letter = letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
    return respelt(name.substr(name.rfind('/') + 1, 200), spellings);
}

class NoteReader {
public:
    NoteReader(const WeightFile& file, const Backbone& backbone) : m_file(file), m_backbone(backbone) {}

    Notes read(Origin origin) &&
    {
        readArchitecture();
        readRecipe();
        for (const Config& list : find({"classes", "class_names", "classnames", "class_to_idx", "idx_to_class",
                                        "id2label", "label2id", "label_names"}))
            m_notes.classLists.push_back(classesNoted(list));
        readModules();
        followOrigin(origin);
        return std::move(m_notes);
    }

private:
    std::vector<Config> find(NoteKeys keys) const
    {
        std::vector<Config> found;
        findNotes(m_file.notes, keys, found);
        return found;
    }

    /// The value that `convert` makes of every note under those keys that it can read.
    template <typename Convert>
    auto agreed(NoteKeys keys, const Convert& convert) const
    {
        std::vector<typename std::invoke_result_t<Convert, Config>::value_type> values;
        for (const Config& note : find(keys)) {
            if (const auto value = convert(note))
                values.push_back(*value);
        }
        return unanimous(values);
    }

    [[noreturn]] void refuseDesign(const std::string& design) const
    {
        refuseCheckpoint(m_backbone.file,
                         "The file says that the model is built as " + inQuotes(design) +
                             ", whose blocks are not the plain ones.",
                         "Use a plain Vision Transformer.");
    }

    void readArchitecture()
    {
        std::vector<int> heads;
        for (const Config& note : find({"arch", "architecture", "model", "model_name", "model_type", "backbone"})) {
            const std::string name = timmSpelling(note.isText() ? note.text() : "");
            if (name.starts_with("vit_") && hasWord(name, {"rpn", "rope", "relpos", "srelpos"}))
                refuseDesign(note.text());
            const std::optional<TimmArchitecture> named = timmArchitectureNamed(name);
            // MoCo v3 gives its vit_small twice the usual heads.
            if (!named || named->width != m_backbone.width || named->layers != m_backbone.depth() ||
                hasWord(m_backbone.place.root, {"base", "momentum"}))
                continue;
            heads.push_back(named->heads);
            m_notes.architecture = named;
            if (!named->isDeit && named->family.starts_with("ViT") && mentions(name, "_224"))
                m_notes.likeliestNormalisation = named->isClip ? clipNormalisation : halfNormalisation;
        }
        for (const Config& note : find({"num_heads", "n_heads", "heads", "num_attention_heads"})) {
            if (const auto count = numberWithin(note, 1, 4096))
                heads.push_back(int(*count));
        }
        const auto isOtherWidth = [&](const Config& note) {
            return numberWithin(note, 1, 1e9).value_or(double(m_backbone.width)) != double(m_backbone.width);
        };
        if (std::ranges::none_of(find({"embed_dim", "hidden_size"}), isOtherWidth))
            m_notes.heads = unanimous(heads).value_or(0);

        // Meta's MAE notes only whether the patches' mean is read.
        m_notes.pooling = agreed({"global_pool", "gp"}, [](const Config& note) {
                              return note.isText()              ? std::optional(note.text())
                                     : numberWithin(note, 1, 1) ? std::optional<std::string>("avg")
                                                                : std::nullopt;
                          }).value_or("");
    }

    void readRecipe()
    {
        const auto mean = agreed({"mean", "image_mean", "img_mean", "norm_mean", "normalize_mean"}, channelsNoted);
        const auto deviation = agreed({"std", "image_std", "img_std", "norm_std", "normalize_std"}, channelsNoted);
        if (mean && deviation && std::ranges::min(*deviation) >= 1e-4F)
            m_notes.normalisation = {*mean, *deviation};
        m_notes.crop =
            agreed({"crop_pct", "eval_crop_ratio"}, [](const Config& note) { return numberWithin(note, 0.1, 1.5); });
        m_notes.filter = agreed({"interpolation"}, [](const Config& note) {
            const std::string name = note.isText() ? note.text() : "";
            return name == "bicubic"    ? std::optional(Filter::Bicubic)
                   : name == "bilinear" ? std::optional(Filter::Bilinear)
                                        : std::nullopt;
        });
    }

    /// A pickled model's own attributes overrule a script's arguments.
    void readModules()
    {
        static const std::map<std::string, Activation> activations = {{"GELU", Activation::Gelu},
                                                                      {"GELUActivation", Activation::Gelu},
                                                                      {"GELUTanh", Activation::GeluTanh},
                                                                      {"NewGELUActivation", Activation::GeluTanh},
                                                                      {"QuickGELU", Activation::QuickGelu},
                                                                      {"QuickGELUActivation", Activation::QuickGelu},
                                                                      {"SiLU", Activation::Silu},
                                                                      {"SiLUActivation", Activation::Silu},
                                                                      {"ReLU", Activation::Relu}};
        std::vector<int> heads;
        const std::string& root = m_backbone.place.root;
        for (const auto& [stored, module] : m_file.modules) {
            const std::string name = withoutWrappers(stored);
            if (name == root && !module.pooling.empty())
                m_notes.pooling = module.pooling == "cls" ? "token" : module.pooling == "mean" ? "avg" : module.pooling;
            if (m_backbone.place.layout == Layout::ResNet &&
                ((name == root + "maxpool." && module.type != "MaxPool2d") ||
                 (name.starts_with(root + "layer") && module.type.ends_with("LU") && module.type != "ReLU")))
                refuseDesign(module.type);
            if (!name.starts_with(root) ||
                !hasWord(name.substr(root.size()), {"blocks", "resblocks", "layers", "layer"}) ||
                mentions(name, "decode") || mentions(name, "backbone.stages."))
                continue;
            const bool isActivation = hasWord(name.substr(root.size()), {"act", "activation"}) ||
                                      module.type.ends_with("LU") || module.type == "Mish";
            if (module.heads > 0)
                heads.push_back(module.heads);
            if (activations.contains(module.type))
                m_notes.activation = activations.at(module.type);
            else if ((isActivation && module.type != "SwiGLU") || mentions(module.type, "Post") ||
                     mentions(module.type, "Rope"))
                refuseDesign(module.type);
        }
        if (!heads.empty())
            m_notes.heads = unanimous(heads).value_or(0);
    }

    void followOrigin(Origin origin)
    {
        m_notes.origin = origin;
        if (origin == Origin::Google) {
            // Google's code maps every photo to the range from -1 to 1.
            m_notes.normalisation = halfNormalisation;
        } else if (origin == Origin::Jeonsworld) {
            m_notes.likeliestNormalisation = halfNormalisation;
        } else if (origin != Origin::Known) {
            m_notes.likeliestNormalisation = clipNormalisation;
            m_notes.activation =
                m_notes.activation.value_or(origin == Origin::OpenAi ? Activation::QuickGelu : Activation::Gelu);
        }
    }

    const WeightFile& m_file;
    const Backbone& m_backbone;
    Notes m_notes;
};

} // namespace

Notes readNotes(const WeightFile& file, const Backbone& backbone, Origin origin)
{
    return NoteReader(file, backbone).read(origin);
}

} // namespace vitrine
