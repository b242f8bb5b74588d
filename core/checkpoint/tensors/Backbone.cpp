#include "core/checkpoint/tensors/Backbone.h"

#include "core/checkpoint/formats/CheckpointFile.h"

#include <algorithm>

namespace vitrine {
namespace {

/// One of the models in a file.
struct ModelCopy {
    BackbonePlace place;
    Dimensions embeddingShape;
    std::string scope; ///< The widest prefix that it shares with no other, under which its head lies too.
};

std::vector<ModelCopy> findCopies(const StoredTensors& tensors, const std::filesystem::path& file)
{
    constexpr std::size_t mostCopies = 64;
    std::vector<ModelCopy> copies;
    for (const auto& [name, tensor] : tensors) {
        if (const std::optional<BackbonePlace> place = backboneMarkedBy(name))
            copies.push_back({*place, tensor.shape});
    }
    if (copies.empty())
        refuseOtherModel(tensors, file);
    if (copies.size() > mostCopies)
        refuseCheckpoint(file, "The file holds over " + std::to_string(mostCopies) + " models.", "Save one by itself.");
    for (ModelCopy& copy : copies) {
        const std::string& root = copy.place.root;
        const auto shares = [&](const ModelCopy& other) {
            return &other != &copy && other.place.root.starts_with(copy.scope);
        };
        while (copy.scope != root && std::ranges::any_of(copies, shares))
            copy.scope = root.substr(0, root.find('.', copy.scope.size()) + 1);
    }
    return copies;
}

const ModelCopy& preferredCopy(const std::vector<ModelCopy>& copies)
{
    // DINO's teacher is an average of its student. A teacher of another size is only what a student was distilled from.
    const bool areAlike = std::ranges::all_of(
        copies, [&](const ModelCopy& copy) { return copy.embeddingShape == copies.front().embeddingShape; });
    const auto rank = [&](const ModelCopy& copy) {
        const std::string& root = copy.place.root;
        if (hasWord(root, {"teacher"}))
            return areAlike ? 3 : -2;
        if (hasWord(root, {"ema", "swa"}))
            return 2;
        return hasWord(root, {"best"}) ? 1 : hasWord(root, {"momentum", "current"}) ? -1 : 0;
    };
    return *std::max_element(copies.begin(), copies.end(),
                             [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
}

std::string copyName(const ModelCopy& copy)
{
    return copy.scope.empty() ? "the one at the top" : inQuotes(copy.scope.substr(0, copy.scope.size() - 1));
}

} // namespace

bool hasWord(const std::string& name, std::initializer_list<std::string_view> words)
{
    for (std::size_t start = 0; start < name.size();) {
        const std::size_t end = std::min(name.find_first_of("._", start), name.size());
        if (std::ranges::count(words, std::string_view(name).substr(start, end - start)) > 0)
            return true;
        start = end + 1;
    }
    return false;
}

Backbone findBackbone(const std::filesystem::path& file, const StoredTensors& stored, Warnings& warnings)
{
    StoredTensors tensors;
    for (const auto& [name, tensor] : stored) {
        if (tensor.count() > 0) // Tokens that a model does not have may be stored all the same.
            tensors.emplace(withoutWrappers(name), tensor);
    }
    const std::vector<ModelCopy> copies = findCopies(tensors, file);
    const ModelCopy& chosen = preferredCopy(copies);
    if (copies.size() > 1) {
        warnings.push_back({pathText(file),
                            "The file holds " + std::to_string(copies.size()) + " models, and " + copyName(chosen) +
                                " was used, not " + copyName(copies[&chosen == copies.data() ? 1 : 0]) + ".",
                            "To see another, save its state dictionary by itself."});
    }

    Backbone backbone{file, chosen.place};
    const auto& [layout, root] = chosen.place;
    // timm's DINOv3 keeps its biases as EVA does, whose other blocks have a table of positions.
    const bool mayBeDinov3 = tensors.contains(root + "reg_token") && !tensors.contains(root + "pos_embed");
    for (auto& entry : tensors) {
        const std::string& name = entry.first;
        const bool isOwn = name.starts_with(chosen.scope);
        const auto claims = [&](const ModelCopy& other) {
            return name.starts_with(other.scope) && (!isOwn || other.scope.size() > chosen.scope.size());
        };
        if (std::ranges::any_of(copies, claims))
            continue;
        std::string standard;
        if (name.starts_with(root)) {
            if (!mayBeDinov3 || !name.ends_with(".attn.q_bias"))
                refuseOtherBlocks(name.substr(root.size()), file);
            standard = standardName(name.substr(root.size()), layout);
        }
        if (isBackboneName(standard, layout))
            backbone.tensors.emplace(standard, std::move(entry.second));
        else
            backbone.extras.emplace(name, std::move(entry.second));
    }
    // A patch embedding's first axis is the width, except where it starts with a norm of the patch.
    const auto afterNorm = backbone.tensors.find("to_patch_embedding.2.weight");
    const Dimensions& shape = afterNorm == backbone.tensors.end() ? chosen.embeddingShape : afterNorm->second.shape;
    backbone.width = shape.empty() ? 0 : shape.front();
    return backbone;
}

} // namespace vitrine
