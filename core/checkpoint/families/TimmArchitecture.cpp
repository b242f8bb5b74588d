#include "core/checkpoint/families/TimmArchitecture.h"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <tuple>
#include <vector>

// A name reads family_size_details, as in vit_base_patch16_reg4_gap_256.

namespace vitrine {
namespace {

std::vector<std::string> wordsOfName(const std::string& name)
{
    std::vector<std::string> words;
    std::istringstream stream(name);
    for (std::string word; std::getline(stream, word, '_');)
        words.push_back(word);
    return words;
}

bool isPlainDetail(const std::string& word)
{
    // A word without its number: a bare number is the input size, "r" a ResNet, "s" its stride, "p" the patch on it.
    static const std::set<std::string> details = {"",          "patch", "reg",    "r",    "s",         "p",
                                                  "gap",       "36x",   "plus",   "clip", "quickgelu", "dinov",
                                                  "distilled", "miil",  "siglip", "map",  "qkvb"};
    return details.contains(word.substr(0, word.find_last_not_of("0123456789") + 1));
}

} // namespace

std::optional<TimmArchitecture> timmArchitectureNamed(const std::string& name)
{
    static const std::map<std::string, std::string> families = {
        {"vit", "ViT"}, {"flexivit", "ViT"}, {"deit", "DeiT"}, {"deit3", "DeiT III"}};
    static const std::map<std::string, int> headsBySize = {
        {"tiny", 3},    {"wee", 4},      {"xsmall", 4},    {"little", 5},  {"small", 6},     {"medium", 8},
        {"mediumd", 8}, {"betwixt", 10}, {"base", 12},     {"so150m", 14}, {"so150m2", 13},  {"large", 16},
        {"huge", 16},   {"giant", 16},   {"gigantic", 16}, {"so400m", 16}, {"giantopt", 16}, {"7b", 32}};
    static const std::map<std::string, std::pair<int, int>> commonSizes = {
        {"tiny", {192, 12}}, {"small", {384, 12}}, {"base", {768, 12}}, {"large", {1024, 24}}, {"huge", {1280, 32}}};

    const std::vector<std::string> words = wordsOfName(name.substr(0, name.find('.')));
    if (words.size() < 2 || !families.contains(words[0]) || !headsBySize.contains(words[1]) ||
        !std::all_of(words.begin() + 2, words.end(), isPlainDetail))
        return std::nullopt;
    const auto says = [&](const char* word) { return std::find(words.begin(), words.end(), word) != words.end(); };

    TimmArchitecture architecture{.family = families.at(words[0]), .heads = headsBySize.at(words[1])};
    architecture.isDeit = words[0].starts_with("deit");
    architecture.isClip = says("clip");
    architecture.poolsPatches = says("gap");
    if (says("r") || says("r26") || says("r50"))
        architecture.family = "ViT hybrid";
    if (says("dinov2"))
        architecture.family = "DINOv2";
    if (architecture.isClip)
        architecture.epsilon = 1e-5F;
    if (says("quickgelu"))
        architecture.activation = Activation::QuickGelu;

    if (const auto size = commonSizes.find(words[1]); size != commonSizes.end() && !says("plus") && !says("36x1"))
        std::tie(architecture.width, architecture.layers) = size->second;
    for (const int side : {8, 14, 16, 32}) {
        if (says(("patch" + std::to_string(side)).c_str()))
            architecture.patchSize = side;
    }

    if (says("plus"))
        architecture.heads = 14;
    if (name.starts_with("vit_base_patch16_gap_224"))
        architecture.heads = 16;
    if (says("giant") && says("dinov2")) {
        architecture.heads = 24;
        architecture.activation = Activation::Silu;
    }
    if (says("siglip")) {
        architecture.family = "SigLIP";
        if (says("patch32") || says("giantopt") || (says("large") && says("512")) ||
            (says("so400m") && says("patch16")))
            architecture.activation = Activation::GeluTanh;
    }
    if (says("dinov3")) {
        architecture.family = "DINOv3";
        architecture.isRotary = architecture.poolsPatches = true;
        architecture.epsilon = 1e-5F;
        architecture.heads = says("huge") ? 20 : headsBySize.at(words[1]);
    }
    return architecture;
}

} // namespace vitrine
