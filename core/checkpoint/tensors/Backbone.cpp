#include "core/checkpoint/tensors/Backbone.h"

#include "core/base/Error.h"
#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/tensors/StagedLayouts.h"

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
        const std::optional<BackbonePlace> staged = stagedBackboneMarkedBy(name, tensors);
        if (const std::optional<BackbonePlace> place = staged ? staged : backboneMarkedBy(name))
            copies.push_back({*place, tensor.shape});
    }
    // A ResNet beside a transformer is a part of it, or its teacher.
    const auto isResNet = [](const ModelCopy& copy) { return copy.place.layout == Layout::ResNet; };
    if (!std::ranges::all_of(copies, isResNet))
        std::erase_if(copies, isResNet);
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

std::string keyOf(const ModelCopy& copy)
{
    return copy.scope.empty() ? "top" : copy.scope.substr(0, copy.scope.size() - 1);
}

/// The first of those whose root has the highest rank.
const ModelCopy& bestCopy(const std::vector<ModelCopy>& copies, const std::function<int(const std::string&)>& rank)
{
    return *std::ranges::max_element(copies, {}, [&](const ModelCopy& copy) { return rank(copy.place.root); });
}

/// The model that training scripts score and report: neither an average nor a teacher.
const ModelCopy& likeliestCopy(const std::vector<ModelCopy>& copies)
{
    return bestCopy(copies, [](const std::string& root) {
        return hasWord(root, {"teacher", "ema", "swa", "momentum", "current"}) ? -1 : hasWord(root, {"best"}) ? 1 : 0;
    });
}

const ModelCopy& formerlyGuessedCopy(const std::vector<ModelCopy>& copies)
{
    const bool areAlike = std::ranges::all_of(
        copies, [&](const ModelCopy& copy) { return copy.embeddingShape == copies.front().embeddingShape; });
    return bestCopy(copies, [&](const std::string& root) {
        if (hasWord(root, {"teacher"}))
            return areAlike ? 3 : -2;
        if (hasWord(root, {"ema", "swa"}))
            return 2;
        return hasWord(root, {"best"}) ? 1 : hasWord(root, {"momentum", "current"}) ? -1 : 0;
    });
}

/// DINO saves a student and a teacher, each a backbone under a projection head, and evaluates the teacher.
const ModelCopy* dinosTeacher(const std::vector<ModelCopy>& copies, const StoredTensors& tensors)
{
    const auto projects = [](const auto& entry) {
        return hasWord(entry.first, {"teacher"}) && mentions(entry.first, "head.mlp.");
    };
    const bool isDino = copies.size() == 2 && copies[0].place.root.ends_with("student.backbone.") &&
                        copies[1].place.root.ends_with("teacher.backbone.") &&
                        copies[0].embeddingShape == copies[1].embeddingShape && std::ranges::any_of(tensors, projects);
    return isDino ? &copies[1] : nullptr;
}

const ModelCopy& chooseCopy(const std::vector<ModelCopy>& copies, const StoredTensors& tensors,
                            const std::filesystem::path& file, const LoadOptions& options, Findings& findings)
{
    std::vector<std::string> keys;
    std::string listed;
    for (const ModelCopy& copy : copies) {
        keys.push_back(keyOf(copy));
        listed.append(listed.empty() ? "" : &copy == &copies.back() ? " and " : ", ").append(inQuotes(keys.back()));
    }
    if (!options.weights.empty()) {
        const auto isWhole = [&](const ModelCopy& copy) { return keyOf(copy) == options.weights; };
        const auto isPart = [&](const ModelCopy& copy) {
            return mentions("." + copy.place.root, "." + options.weights + ".");
        };
        if (const auto whole = std::ranges::find_if(copies, isWhole); whole != copies.end())
            return *whole;
        if (std::ranges::count_if(copies, isPart) == 1)
            return *std::ranges::find_if(copies, isPart);
        throw Error(
            Error::Code::Usage, pathText(file), "No one model here has the key " + inQuotes(options.weights) + ".",
            copies.size() == 1 ? "The file holds only one, so leave out --weights." : "Its keys are " + listed + ".");
    }
    if (copies.size() == 1)
        return copies.front();
    if (const ModelCopy* teacher = dinosTeacher(copies, tensors)) {
        findings.warnings.push_back({pathText(file), "The student was left out, since DINO's model is its teacher.",
                                     "To see the student, give --weights student.", Warning::Code::StudentLeftOut});
        return *teacher;
    }
    findings.ask({"weights",
                  "The file holds " + std::to_string(copies.size()) + " models, " + listed +
                      ", which may score very differently.",
                  keyOf(likeliestCopy(copies)), keys});
    return options.guessesAsBefore ? formerlyGuessedCopy(copies) : likeliestCopy(copies);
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

int Backbone::depth() const
{
    const std::string blocks = place.layout == Layout::VitPytorch ? "transformer.layers."
                               : place.layout == Layout::Timm || place.layout == Layout::Torchvision ? "blocks."
                                                                                                     : "layers.";
    for (int count = 0;; ++count) {
        const std::string prefix = blocks + std::to_string(count) + ".";
        if (const auto next = tensors.lower_bound(prefix); next == tensors.end() || !next->first.starts_with(prefix))
            return count;
    }
}

Backbone findBackbone(const std::filesystem::path& file, const StoredTensors& stored, const LoadOptions& options,
                      Findings& findings)
{
    StoredTensors tensors;
    for (const auto& [name, tensor] : stored) {
        if (tensor.count() > 0) // Tokens that a model does not have may be stored all the same.
            tensors.emplace(withoutWrappers(name), tensor);
    }
    const std::vector<ModelCopy> copies = findCopies(tensors, file);
    const ModelCopy& chosen = chooseCopy(copies, tensors, file, options, findings);

    Backbone backbone{file, chosen.place};
    const Layout layout = chosen.place.layout;
    const std::string& root = chosen.place.root;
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
            if (!(mayBeDinov3 && name.ends_with(".attn.q_bias")) &&
                !(layout == Layout::Swin && mentions(name, "relative_position")))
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
    backbone.width = hasStages(layout) ? lastWidthOf(backbone.tensors, layout) : shape.empty() ? 0 : shape.front();
    return backbone;
}

} // namespace vitrine
