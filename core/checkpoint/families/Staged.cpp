#include "core/checkpoint/families/Staged.h"

#include "core/base/Error.h"
#include "core/checkpoint/families/Inference.h"
#include "core/checkpoint/families/Recipes.h"
#include "core/checkpoint/formats/CheckpointFile.h"

#include <set>

namespace vitrine {

bool isTimmConfig(const Config& config)
{
    const Config type = config["model_type"];
    return config["architecture"].isText() && (!type.isText() || type.text().empty() || type.text() == "timm_wrapper");
}

std::optional<Layout> stagedLayoutOf(const Config& config)
{
    // Some of timm's other ResNets, such as those that blur before a stride, have the very same tensors.
    static const std::set<std::string> resNets = {"resnet",          "resnet18",        "resnet26",  "resnet34",
                                                  "resnet50",        "resnet101",       "resnet152", "resnet200",
                                                  "wide_resnet50_2", "wide_resnet101_2"};
    const Config named = config[isTimmConfig(config) ? "architecture" : "model_type"];
    const std::string name = named.isText() ? named.text().substr(0, named.text().find('.')) : "";
    if (name == "swin" || name.starts_with("swin_"))
        return Layout::Swin;
    return resNets.contains(name) ? std::optional(Layout::ResNet) : std::nullopt;
}

void addStage(const Stage& stage, ModelShape& shape)
{
    shape.stages.push_back(stage);
    shape.layers += stage.layers;
    shape.width = stage.width;
    shape.mlpSize = stage.mlpSize;
    shape.heads = stage.heads;
}

void chooseStagedRecipe(const CheckpointSource& source, const std::string& type, int usualSide, Model& model)
{
    const Config& config = source.config;
    const bool isTimms = isTimmConfig(config);
    const Config settings = config["pretrained_cfg"] ? config["pretrained_cfg"] : config["mean"] ? config : Config();
    const Size usual{usualSide, usualSide};
    const Size size = isTimms  ? config["model_args"]["img_size"].size(settings["input_size"].size(usual))
                      : config ? config["image_size"].size({224, 224})
                               : usual;
    model.embedding.trainedGrid = {size.height / model.shape.patchSize, size.width / model.shape.patchSize};
    if (isTimms && settings) {
        model.recipe = timmRecipe(settings, true);
        model.recipe.inputSize = size;
    } else if (!isTimms && (config || source.processor)) {
        chooseTransformersRecipe(source, type, size, true, model);
    } else {
        chooseBareRecipe(source, model);
    }
}

void readMeanAndHead(Weights& weights, const CheckpointSource& source, Model& model)
{
    const Config& config = source.config;
    if (source.options.attentionHeads != 0 && source.options.attentionHeads != model.shape.heads)
        throw Error(Error::Code::Usage, pathText(source.file), "The weights of Swin and ResNet show their own heads.",
                    "Leave out --attention-heads.");
    if (const std::string pooling =
            config["model_args"]["global_pool"].text(config["global_pool"].text(source.notes.pooling));
        !pooling.empty() && pooling != "avg")
        refuseCheckpoint(config ? config.file() : source.file,
                         "The pooling " + inQuotes(pooling) + " is not supported for this model.",
                         "Use one that pools by avg.");
    model.shape.prefix.classToken = false;
    model.shape.readsMean = true;
    model.readout.pooling = Pooling::Mean;
    readHead(weights, source, model);
    if (source.isClassifier || config["num_classes"].integer(0, 0, 1 << 20) > 0)
        warnOfMissingHead(source, model);
}

} // namespace vitrine
