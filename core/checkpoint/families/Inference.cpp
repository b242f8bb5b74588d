#include "core/checkpoint/families/Inference.h"

#include "core/base/Error.h"
#include "core/checkpoint/families/Recipes.h"
#include "core/checkpoint/formats/CheckpointFile.h"

#include <cmath>
#include <sstream>

namespace vitrine {
namespace {

std::string pixelsText(Size size)
{
    return std::to_string(size.width) + "x" + std::to_string(size.height);
}

std::string headsText(int heads)
{
    return std::to_string(heads) + (heads == 1 ? " attention head" : " attention heads");
}

/// The most heads that have at least 64 channels each.
int headsOf64(int width)
{
    int heads = std::max(1, width / 64);
    while (width % heads != 0)
        --heads;
    return heads;
}

/// The published models that are wider than ViT-L have 16 heads, apart from DINOv2's giant.
int usualHeads(int width)
{
    return width > 1024 && width < 2048 && width % 16 == 0 && width != 1536 ? 16 : headsOf64(width);
}

/// Returns the normalisation as --normalize takes it.
std::string normalisationText(const Normalisation& value)
{
    if (value == imageNetNormalisation || value == halfNormalisation || value == clipNormalisation)
        return value == imageNetNormalisation ? "imagenet" : value == halfNormalisation ? "half" : "clip";
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << value.mean[0] << ',' << value.mean[1] << ',' << value.mean[2] << '/' << value.deviation[0] << ','
         << value.deviation[1] << ',' << value.deviation[2];
    return text.str();
}

void askForNormalisation(const CheckpointSource& source, const std::string& text, const Normalisation& likeliest)
{
    if (!source.options.normalisation)
        source.findings.ask({"normalize", text, normalisationText(likeliest)});
}

/// For a model that has no preprocessing settings.
void chooseNormalisation(const CheckpointSource& source, const Normalisation& likeliest, Model& model)
{
    if (const std::optional<Normalisation>& noted = source.notes.normalisation) {
        model.recipe.mean = noted->mean;
        model.recipe.deviation = noted->deviation;
        return;
    }
    askForNormalisation(
        source,
        std::string("The files do not say which mean and deviation the model was trained with.") +
            (model.shape.channels == 1 ? " By its tensors, it reads square patches of grey levels." : ""),
        likeliest);
}

/// timm resizes the short side and crops the centre.
void cropAsTimm(double share, Recipe& recipe)
{
    if (!(share >= 0.1 && share <= 1.5))
        throw Error(Error::Code::Usage, "Crop", "The share must be from 0.1 to 1.5.", "Correct the number.");
    recipe.library = Library::Timm;
    recipe.fit = Fit::Cover;
    recipe.cropWidth = recipe.cropHeight = share;
}

/// The grid of this many patches that is nearest to a square, and no taller than wide.
Grid squarestGrid(int patches)
{
    int rows = int(std::sqrt(patches));
    while (patches % rows != 0)
        --rows;
    return {rows, patches / rows};
}

} // namespace

void Disagreements::compare(const std::string& what, int stated, int actual)
{
    if (stated != 0 && stated != actual)
        add(what, std::to_string(stated), std::to_string(actual));
}

void Disagreements::add(const std::string& what, const std::string& stated, const std::string& actual)
{
    m_list += (m_list.empty() ? "the " : "; the ") + what + " is " + actual + ", not " + stated;
}

void Disagreements::report(const Config& config, Model& model) const
{
    if (!m_list.empty()) {
        model.warnings.push_back({pathText(config.file()),
                                  "The config does not match the weights, which were followed: " + m_list + ".",
                                  "Check that it belongs to this model.", Warning::Code::ConfigOverruled});
    }
}

void chooseHeads(const CheckpointSource& source, int statedHeads, Model& model)
{
    ModelShape& shape = model.shape;
    const int width = shape.attentionWidth();
    const int known = statedHeads != 0 ? statedHeads : source.notes.heads;
    if (source.options.attentionHeads != 0) {
        shape.heads = source.options.attentionHeads;
        if (shape.heads < 0 || width % shape.heads != 0) {
            throw Error(Error::Code::Usage, pathText(source.file),
                        "The model's attention is " + std::to_string(width) + " wide, which does not split into " +
                            std::to_string(shape.heads) + " heads.",
                        "Give a number that divides it, such as " + std::to_string(usualHeads(width)) + ".");
        }
        if (known != 0 && known != shape.heads) {
            model.warnings.push_back({pathText(source.file),
                                      "The model runs with " + headsText(shape.heads) +
                                          " as asked, though its files say " + std::to_string(known) + ".",
                                      "Leave out --attention-heads to follow them.", Warning::Code::HeadsOverruled});
        }
        return;
    }
    if (known != 0 && width % known == 0) {
        shape.heads = known;
        return;
    }
    shape.heads = headsOf64(width);
    Question question{"attention-heads", "The files do not say how many attention heads the model has.",
                      std::to_string(usualHeads(width))};
    for (int heads = 1; heads <= std::min(width, 128); ++heads) {
        if (width % heads == 0)
            question.choices.push_back(std::to_string(heads));
    }
    source.findings.ask(question);
}

void chooseActivation(const CheckpointSource& source, Activation stated, bool isKnown, Model& model)
{
    const std::optional<Activation> given =
        source.options.activation ? source.options.activation : source.notes.activation;
    model.activation = given.value_or(stated);
    if (!given && !isKnown) {
        source.findings.ask({"activation",
                             "The weights look like a CLIP tower's, and do not say which GELU they use: OpenAI's have "
                             "the quick one, and most others the exact one.",
                             stated == Activation::Gelu ? "gelu" : "quick-gelu",
                             {"gelu", "quick-gelu"}});
    }
}

void followTransformersConfig(const CheckpointSource& source, const Config& config, UsualSizes usual,
                              Disagreements& disagreements, Model& model)
{
    const auto stated = [&](const char* key, int fallback) {
        return source.config ? config[key].integer(fallback, 1, widestConfiguredLayer) : 0;
    };
    const ModelShape& shape = model.shape;
    const int width = stated("hidden_size", usual.width);
    disagreements.compare("width", width, shape.width);
    disagreements.compare("number of layers", stated("num_hidden_layers", usual.layers), shape.layers);

    const int heads = stated("num_attention_heads", usual.heads);
    if (source.options.attentionHeads == 0 && width == shape.width && width % heads != 0)
        config["num_attention_heads"].refuse("must divide the width, " + std::to_string(width));
    chooseHeads(source, config["num_attention_heads"] || width == shape.width ? heads : 0, model);
}

int chooseGrid(const Weights& weights, const CheckpointSource& source, const std::string& name, int rows,
               const std::vector<int>& extraRows, std::optional<Size> stated, Model& model)
{
    constexpr int longestAspect = 8;
    const int side = model.shape.patchSize;
    Grid& grid = model.embedding.trainedGrid;
    const auto fits = [&](std::optional<Size> size, int extra) {
        grid = size ? Grid{size->height / side, size->width / side} : Grid();
        return grid.rows > 0 && grid.columns > 0 && rows == std::int64_t(grid.rows) * grid.columns + extra;
    };
    for (const int extra : extraRows) {
        if (fits(stated, extra))
            return extra;
    }
    for (const int aspect : {1, longestAspect}) {
        for (const int extra : extraRows) {
            if (aspect > 1 && fits(source.options.trainedSize, extra))
                return extra;
            if (rows <= extra)
                continue;
            grid = squarestGrid(rows - extra);
            if (grid.columns > aspect * grid.rows)
                continue;
            if (std::int64_t(grid.columns) * side > 1 << 20)
                weights.refuse(name, "is for an input that is too large");
            if (grid.rows != grid.columns) {
                source.findings.ask(
                    {"input-size",
                     "The weights have positions for " + std::to_string(grid.count()) +
                         " patches, which make no square, and do not say at which size they were trained.",
                     pixelsText(trainedInputSize(model))});
            }
            return extra;
        }
    }
    weights.refuse(name, "has " + std::to_string(rows) + " rows, which fit no grid of patches");
}

Size trainedInputSize(const Model& model)
{
    const Grid grid = model.embedding.trainedGrid;
    return {grid.columns * model.shape.patchSize, grid.rows * model.shape.patchSize};
}

bool hasTrainedGrid(const Model& model, Size size)
{
    return Grid{size.height / model.shape.patchSize, size.width / model.shape.patchSize} == model.embedding.trainedGrid;
}

void overruleInputSize(const std::filesystem::path& file, Size stated, Model& model)
{
    model.recipe.inputSize = trainedInputSize(model);
    model.warnings.push_back({pathText(file),
                              "The file gives an input of " + pixelsText(stated) + ", but the weights are for " +
                                  pixelsText(model.recipe.inputSize) + ", which was used.",
                              "Choose another by --input-size.", Warning::Code::InputSize});
}

void chooseBareRecipe(const CheckpointSource& source, Model& model)
{
    const Notes& notes = source.notes;
    model.recipe = {trainedInputSize(model), imageNetNormalisation.mean, imageNetNormalisation.deviation};
    const std::optional<double> crop = source.options.crop ? source.options.crop : notes.crop;
    if (crop)
        cropAsTimm(*crop, model.recipe);
    // timm's own recipes are bicubic. torchvision's are bilinear, but for Swin.
    model.recipe.filter = notes.filter.value_or(
        crop && source.layout != Layout::Torchvision && source.layout != Layout::ResNet ? Filter::Bicubic
                                                                                        : Filter::Bilinear);
    chooseNormalisation(source, notes.likeliestNormalisation, model);
}

void finishRecipe(const CheckpointSource& source, Model& model)
{
    Recipe& recipe = model.recipe;
    const LoadOptions& options = source.options;
    if (options.crop)
        cropAsTimm(*options.crop, recipe);
    const auto isNear = [](const std::array<float, 3>& a, const std::array<float, 3>& b) {
        return std::ranges::equal(a, b, [](float x, float y) { return std::abs(x - y) < 1e-6F; });
    };
    if (const auto& noted = source.notes.normalisation;
        noted && !(isNear(noted->mean, recipe.mean) && isNear(noted->deviation, recipe.deviation)))
        askForNormalisation(source, "The weight file notes another mean and deviation than the config beside it.",
                            *noted);
    if (options.normalisation) {
        recipe.mean = options.normalisation->mean;
        recipe.deviation = options.normalisation->deviation;
        for (std::size_t i = 0; i < 3; ++i) {
            if (!std::isfinite(recipe.mean[i]) || !std::isfinite(recipe.deviation[i]) || recipe.deviation[i] <= 0)
                throw Error(Error::Code::Usage, "Normalisation", "A mean must be finite, and a deviation above 0.",
                            "Correct the numbers.");
        }
    }

    recipe.grey = model.shape.channels == 1;
    const auto isUniform = [](const std::array<float, 3>& values) {
        return values[0] == values[1] && values[1] == values[2];
    };
    if (!recipe.grey || (isUniform(recipe.mean) && isUniform(recipe.deviation)))
        return;
    // timm's loader averages the three colours' values. transformers refuses them.
    for (std::array<float, 3>* values : {&recipe.mean, &recipe.deviation})
        values->fill(((*values)[0] + (*values)[1] + (*values)[2]) / 3);
    if (source.processor) {
        askForNormalisation(source,
                            "The model reads grey levels, and its processor has a mean for each of three colours.",
                            {recipe.mean, recipe.deviation});
    }
}

void chooseTransformersRecipe(const CheckpointSource& source, const std::string& type, std::optional<Size> stated,
                              bool runsAtAnySize, Model& model)
{
    const Config& processor = source.processor;
    const bool configFits = stated && hasTrainedGrid(model, *stated);
    model.recipe = transformersRecipe(processor, type, configFits ? *stated : trainedInputSize(model));
    if (!processor)
        chooseNormalisation(source, {model.recipe.mean, model.recipe.deviation}, model);
    // Without a resize, the library crops the photo's own pixels, or runs at the photo's own size.
    if (!processor["do_resize"].flag(true) && (runsAtAnySize || cropsCentre(processor, type)) &&
        !source.options.guessesAsBefore) {
        refuseCheckpoint(processor.file(),
                         "With \"do_resize\" off, the model sees the photo's own pixels, which is not supported.",
                         "Set it to true, with the \"size\" that the photos had in training.");
    }

    const Size size = model.recipe.inputSize;
    if (stated && !configFits)
        overruleInputSize(source.config.file(), *stated, model);
    else if (processor && !runsAtAnySize && !hasTrainedGrid(model, size))
        overruleInputSize(processor.file(), size, model);
}

void warnOfMissingHead(const CheckpointSource& source, Model& model)
{
    if (model.shape.classes == 0 && !source.head.leftOutLayers) {
        model.warnings.push_back(
            {pathText(source.file),
             "The config is of a classifier, but the weights have no head, so the model predicts nothing.",
             "Save the model together with its head.", Warning::Code::NoHead});
    }
}

} // namespace vitrine
