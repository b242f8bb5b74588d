#include "core/checkpoint/families/Recipes.h"

#include "core/checkpoint/formats/CheckpointFile.h"

#include <cmath>
#include <map>

namespace vitrine {
namespace {

using Channels = std::array<float, 3>;

constexpr Channels halfRange = halfNormalisation.mean;
constexpr Channels imageNetMean = imageNetNormalisation.mean;
constexpr Channels imageNetDeviation = imageNetNormalisation.deviation;
constexpr double smallestCropShare = 1.0 / 16;
constexpr double largestCropShare = 4;

Channels readChannels(const Config& value, Channels fallback, double least)
{
    if (!value)
        return fallback;
    const std::vector<Config> numbers = value.isList() ? value.members() : std::vector{value};
    if (numbers.size() != 1 && numbers.size() != 3)
        value.refuse("must be one number or three");
    Channels channels{};
    for (std::size_t i = 0; i < 3; ++i)
        channels[i] = float(numbers[i % numbers.size()].number(fallback[i], least, 1000));
    return channels;
}

Channels readMean(const Config& value, Channels fallback)
{
    return readChannels(value, fallback, -1000);
}

Channels readDeviation(const Config& value, Channels fallback)
{
    return readChannels(value, fallback, 1e-4);
}

/// What an image processor class of transformers does where its file is silent.
struct ProcessorDefaults {
    int side;
    Fit fit; ///< The fit also decides what a `size` of one number means.
    bool crops;
    Filter filter;
    Channels mean;
    Channels deviation;
    bool keepsFractions = false;
    bool cropsByShare = false; ///< Below 384 px, it resizes to more than `size`, and crops to that.
};

ProcessorDefaults processorDefaults(const Config& settings, const std::string& modelType)
{
    std::string name = settings["image_processor_type"].text(settings["feature_extractor_type"].text());
    if (name.empty())
        name = modelType.starts_with("vit") || modelType == "swin" ? "ViTImage"
               : modelType == "resnet"                             ? "ConvNextImage"
               : modelType == "deit"                               ? "DeiTImage"
               : modelType == "siglip"                             ? "SiglipImage"
               : modelType == "dinov3_vit"                         ? "DINOv3ViTImage"
                                                                   : "BitImage";
    const auto is = [&](const std::string& kind) {
        return name.starts_with(kind + "Image") || name.starts_with(kind + "Feature");
    };
    if (is("ViT"))
        return {224, Fit::Squash, false, Filter::Bilinear, halfRange, halfRange};
    if (is("DeiT"))
        return {256, Fit::Squash, true, Filter::Bicubic, halfRange, halfRange};
    if (is("Bit") || is("CLIP"))
        return {224, Fit::Cover, true, Filter::Bicubic, clipNormalisation.mean, clipNormalisation.deviation};
    if (is("ConvNext"))
        return {384, Fit::Cover, false, Filter::Bicubic, halfRange, halfRange, false, true};
    if (is("Siglip"))
        return {224, Fit::Cover, false, Filter::Bicubic, halfRange, halfRange};
    if (is("DINOv3ViT"))
        return {224, Fit::Squash, false, Filter::Bilinear, imageNetMean, imageNetDeviation, true};
    refuseCheckpoint(settings.file(), "The image processor " + inQuotes(name) + " is not supported.",
                     "Save the model with the processor of ViT, DeiT, BiT (as DINOv2 does), DINOv3, CLIP, SigLIP or "
                     "ConvNeXt (as ResNet does).");
}

Recipe publishedRecipe(const std::string& modelType, Size trainedSize)
{
    if (modelType == "vit")
        return {trainedSize, halfRange, halfRange};
    if (modelType == "swin")
        return {trainedSize, imageNetMean, imageNetDeviation, Filter::Bicubic};
    if (modelType == "siglip")
        return {trainedSize, halfRange, halfRange, Filter::Bicubic};
    if (modelType == "clip")
        return {trainedSize, clipNormalisation.mean, clipNormalisation.deviation, Filter::Bicubic, Fit::Cover};
    if (modelType.starts_with("vit") || modelType == "dinov3_vit")
        return {.inputSize = trainedSize,
                .mean = imageNetMean,
                .deviation = imageNetDeviation,
                .keepsFractions = modelType == "dinov3_vit"};
    const bool isDeit = modelType == "deit";
    const Size size = isDeit || trainedSize != Size{518, 518} ? trainedSize : Size{224, 224};
    return {size, imageNetMean, imageNetDeviation, Filter::Bicubic, isDeit ? Fit::Squash : Fit::Cover, 0.875, 0.875};
}

void readResizeAndCrop(const Config& settings, const ProcessorDefaults& defaults, Size trainedSize, Recipe& recipe)
{
    Config size = settings["size"];
    recipe.fit = size.isObject() || size.isList() || (!size && !defaults.crops) ? Fit::Squash : defaults.fit;
    if (size.isNumber() && settings["default_to_square"])
        recipe.fit = settings["default_to_square"].flag(true) ? Fit::Squash : Fit::Cover;
    if (size.isObject() && !size["height"]) {
        if (!size["shortest_edge"] || size["longest_edge"])
            size.refuse("must give a height and a width, or only a shortest_edge");
        size = size["shortest_edge"];
        recipe.fit = Fit::Cover;
    }
    const bool resizes = settings["do_resize"].flag(true);
    const Size box = resizes ? size.size({defaults.side, defaults.side}) : trainedSize;
    const bool crops = settings["do_center_crop"].flag(defaults.crops);
    recipe.inputSize = crops ? settings["crop_size"].size({224, 224}) : box;
    if (!resizes)
        return; // Such a model expects its photos at the right size already, so they are brought to it.

    recipe.cropWidth = double(recipe.inputSize.width) / box.width;
    recipe.cropHeight = double(recipe.inputSize.height) / box.height;
    for (const double share : {recipe.cropWidth, recipe.cropHeight}) {
        if (share < smallestCropShare || share > largestCropShare)
            settings["crop_size"].refuse("is out of all proportion to \"size\"");
    }
}

void readCropByShare(const Config& settings, const ProcessorDefaults& defaults, Recipe& recipe)
{
    if (settings["do_center_crop"].flag(false))
        settings["do_center_crop"].refuse("must be false, since this processor crops by crop_pct");
    const Config size = settings["size"];
    const int side =
        (size.isObject() && size["shortest_edge"] ? size["shortest_edge"] : size).integer(defaults.side, 1, 1 << 20);
    const bool crops = side < defaults.side;
    recipe.inputSize = {side, side};
    recipe.fit = crops ? Fit::Cover : Fit::Squash;
    if (crops)
        recipe.cropWidth = recipe.cropHeight =
            side /
            std::max(1.0, std::floor(side / settings["crop_pct"].number(0.875, smallestCropShare, largestCropShare)));
}

template <typename Value>
Value chooseNamed(const Config& name, const std::map<std::string, Value>& choices, Value fallback)
{
    if (!name)
        return fallback;
    if (const auto found = choices.find(name.text()); found != choices.end())
        return found->second;
    std::string known;
    for (const auto& choice : choices)
        known.append(known.empty() ? "" : ", ").append(choice.first);
    name.refuse("must be one of " + known);
}

} // namespace

Config readProcessor(const std::vector<std::filesystem::path>& files)
{
    for (const std::filesystem::path& file : files) {
        const Config whole = Config::read(file);
        if (Config settings = file.filename() == "processor_config.json" ? whole["image_processor"] : whole)
            return settings;
    }
    return {};
}

Recipe transformersRecipe(const Config& settings, const std::string& modelType, Size trainedSize)
{
    if (!settings)
        return publishedRecipe(modelType, trainedSize);
    const ProcessorDefaults defaults = processorDefaults(settings, modelType);
    Recipe recipe{.keepsFractions = defaults.keepsFractions};
    if (defaults.cropsByShare)
        readCropByShare(settings, defaults, recipe);
    else
        readResizeAndCrop(settings, defaults, trainedSize, recipe);
    recipe.filter = Filter(settings["resample"].integer(int(defaults.filter), 0, int(Filter::Hamming)));

    const bool normalises = settings["do_normalize"].flag(true);
    recipe.mean = normalises ? readMean(settings["image_mean"], defaults.mean) : Channels{0, 0, 0};
    recipe.deviation = normalises ? readDeviation(settings["image_std"], defaults.deviation) : Channels{1, 1, 1};
    // A recipe always takes levels to the range 0 to 1, so any other scale moves into the mean and the deviation.
    const double range =
        255 * (settings["do_rescale"].flag(true) ? settings["rescale_factor"].number(1.0 / 255, 1e-6, 1000) : 1);
    for (std::size_t i = 0; i < 3; ++i) {
        recipe.mean[i] = float(recipe.mean[i] / range);
        recipe.deviation[i] = float(recipe.deviation[i] / range);
    }
    return recipe;
}

bool cropsCentre(const Config& settings, const std::string& modelType)
{
    return settings["do_center_crop"].flag(processorDefaults(settings, modelType).crops);
}

Recipe timmRecipe(const Config& settings, bool isDeit)
{
    static const std::map<std::string, Filter> filters = {{"nearest", Filter::Nearest},   {"lanczos", Filter::Lanczos},
                                                          {"bilinear", Filter::Bilinear}, {"bicubic", Filter::Bicubic},
                                                          {"box", Filter::Box},           {"hamming", Filter::Hamming}};
    static const std::map<std::string, Fit> fits = {
        {"center", Fit::Cover}, {"squash", Fit::Squash}, {"border", Fit::Contain}};

    Recipe recipe;
    recipe.library = Library::Timm;
    recipe.inputSize = settings["input_size"].size({224, 224});
    recipe.mean = readMean(settings["mean"], isDeit ? imageNetMean : halfRange);
    recipe.deviation = readDeviation(settings["std"], isDeit ? imageNetDeviation : halfRange);
    recipe.filter = chooseNamed(settings["interpolation"], filters, Filter::Bicubic);
    recipe.fit = chooseNamed(settings["crop_mode"], fits, Fit::Cover);
    recipe.cropWidth = settings["crop_pct"].number(0.875, smallestCropShare, largestCropShare);
    recipe.cropHeight = recipe.cropWidth;
    return recipe;
}

} // namespace vitrine
