#include "core/checkpoint/families/Inference.h"

#include "core/base/Error.h"
#include "core/checkpoint/families/Recipes.h"
#include "core/checkpoint/formats/CheckpointFile.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr const char* giveHeads = "Give the number that it was trained with by --attention-heads.";

std::string pixelsText(Size size)
{
    return std::to_string(size.width) + "x" + std::to_string(size.height);
}

std::string headsText(int heads)
{
    return std::to_string(heads) + (heads == 1 ? " attention head" : " attention heads");
}

/// The most heads that have at least 64 channels each.
int usualHeads(int width)
{
    int heads = std::max(1, width / 64);
    while (width % heads != 0)
        --heads;
    return heads;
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
                                  "Check that it belongs to this model."});
    }
}

void chooseHeads(const CheckpointSource& source, int statedHeads, int statedWidth, Model& model)
{
    ModelShape& shape = model.shape;
    const int width = shape.attentionWidth();
    const auto warn = [&](const std::string& cause, const std::string& remedy) {
        model.warnings.push_back({pathText(source.file), cause, remedy, Warning::Topic::AttentionHeads});
    };
    if (source.attentionHeads != 0) {
        shape.heads = source.attentionHeads;
        if (shape.heads < 0 || width % shape.heads != 0) {
            throw Error(Error::Code::Usage, pathText(source.file),
                        "The model's attention is " + std::to_string(width) + " wide, which does not split into " +
                            std::to_string(shape.heads) + " heads.",
                        "Give a number that divides it, such as " + std::to_string(usualHeads(width)) + ".");
        }
        if (statedHeads != 0 && statedHeads != shape.heads) {
            warn("The model runs with " + headsText(shape.heads) + " as asked, though its config has " +
                     std::to_string(statedHeads) + ".",
                 "Leave out --attention-heads to follow the config.");
        }
    } else if (statedHeads != 0 && width % statedHeads == 0) {
        shape.heads = statedHeads;
        if (statedWidth != 0 && statedWidth != shape.width)
            warn("The model runs with the config's " + headsText(shape.heads) + ", though that is for another width.",
                 giveHeads);
    } else {
        shape.heads = usualHeads(width);
        warn((statedHeads == 0 ? "The weights do not say how many heads they have"
                               : "The config's " + std::to_string(statedHeads) + " heads do not divide the width") +
                 ", so the model runs with " + headsText(shape.heads) + " of width " +
                 std::to_string(shape.headWidth()) + ".",
             giveHeads);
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
    if (source.attentionHeads == 0 && width == shape.width && width % heads != 0)
        config["num_attention_heads"].refuse("must divide the width, " + std::to_string(width));
    chooseHeads(source, config["num_attention_heads"] || width == shape.width ? heads : 0, width, model);
}

int chooseGrid(const Weights& weights, const std::string& name, int rows, const std::vector<int>& extraRows,
               std::optional<Size> stated, Model& model)
{
    constexpr int longestAspect = 8;
    Grid& grid = model.embedding.trainedGrid;
    if (stated) {
        grid = {stated->height / model.shape.patchSize, stated->width / model.shape.patchSize};
        for (const int extra : extraRows) {
            if (grid.count() > 0 && rows == grid.count() + extra)
                return extra;
        }
    }
    for (const int aspect : {1, longestAspect}) {
        for (const int extra : extraRows) {
            if (rows <= extra)
                continue;
            grid = squarestGrid(rows - extra);
            if (grid.columns > aspect * grid.rows)
                continue;
            if (std::int64_t(grid.columns) * model.shape.patchSize > 1 << 20)
                weights.refuse(name, "is for an input that is too large");
            model.embedding.gridIsAssumed = grid.rows != grid.columns;
            if (model.embedding.gridIsAssumed) {
                model.warnings.push_back({pathText(weights.file()),
                                          "The weights have positions for " + std::to_string(grid.count()) +
                                              " patches, which make no square. An input of " +
                                              pixelsText(trainedInputSize(model)) + " was assumed.",
                                          "Give the size that it was trained at by --input-size.",
                                          Warning::Topic::InputSize});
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
    if (model.embedding.gridIsAssumed) // which has had its warning
        return;
    model.warnings.push_back({pathText(file),
                              "The file gives an input of " + pixelsText(stated) + ", but the weights are for " +
                                  pixelsText(model.recipe.inputSize) + ", which was used.",
                              "Choose another by --input-size.", Warning::Topic::InputSize});
}

void assumeRecipe(const CheckpointSource& source, Model& model)
{
    model.recipe = {trainedInputSize(model), imageNetNormalisation.mean, imageNetNormalisation.deviation};
    model.warnings.push_back({pathText(source.file),
                              "The weights do not say how photos were prepared, so they are squashed to " +
                                  pixelsText(model.recipe.inputSize) +
                                  " and normalised with ImageNet's mean and deviation.",
                              giveNormalisation, Warning::Topic::Normalisation});
}

void chooseTransformersRecipe(const CheckpointSource& source, const std::string& type, std::optional<Size> stated,
                              bool runsAtAnySize, Model& model)
{
    const Config& processor = source.processor;
    const bool configFits = stated && hasTrainedGrid(model, *stated);
    model.recipe = transformersRecipe(processor, type, configFits ? *stated : trainedInputSize(model));
    if (!processor) {
        const std::array<float, 3>& mean = model.recipe.mean;
        model.warnings.push_back({pathText(source.file),
                                  "There is no preprocessor_config.json, so photos are prepared as for the published " +
                                      model.shape.family + ", with " +
                                      (mean == halfNormalisation.mean   ? "a mean and deviation of 0.5."
                                       : mean == clipNormalisation.mean ? "its mean and deviation."
                                                                        : "ImageNet's mean and deviation."),
                                  giveNormalisation, Warning::Topic::Normalisation});
    }

    const Size size = model.recipe.inputSize;
    if (stated && !configFits)
        overruleInputSize(source.config.file(), *stated, model);
    else if (processor && !runsAtAnySize && !hasTrainedGrid(model, size))
        overruleInputSize(processor.file(), size, model);
}

void warnOfMissingHead(const CheckpointSource& source, Model& model)
{
    if (model.shape.classes == 0 && !source.leftOutLayers) {
        model.warnings.push_back(
            {pathText(source.file),
             "The config is of a classifier, but the weights have no head, so the model predicts nothing.",
             "Save the model together with its head."});
    }
}

} // namespace vitrine
