#include "core/checkpoint/Checkpoint.h"

#include "core/base/Error.h"
#include "core/checkpoint/Labels.h"
#include "core/checkpoint/Location.h"
#include "core/checkpoint/families/Family.h"
#include "core/checkpoint/families/Recipes.h"
#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/formats/WeightFiles.h"
#include "core/checkpoint/tensors/Companions.h"
#include "core/checkpoint/tensors/Head.h"
#include "core/checkpoint/tensors/Lora.h"
#include "core/model/TextEncoder.h"

#include <algorithm>
#include <cmath>

namespace vitrine {
namespace {

std::string textOrNothing(const Config& value)
{
    return value.isText() ? value.text() : "";
}

/// The layout of the weights that a config is for. Nothing for one that no library wrote, such as a training script's.
std::optional<Layout> layoutOfConfig(const Config& config)
{
    const std::string type = textOrNothing(config["model_type"]);
    if (!type.empty() && type != "timm_wrapper")
        return type == "dinov3_vit" ? Layout::Dinov3 : isTowerType(type) ? Layout::Tower : Layout::Transformers;
    return config["architecture"].isText() ? std::optional(Layout::Timm) : std::nullopt;
}

/// A config.json, which need not belong to the weights that it lies beside.
struct FoundConfig {
    Config config;
    std::optional<Error> fault; ///< Why it would be refused if it did.
};

FoundConfig findConfig(const CheckpointPaths& paths)
{
    FoundConfig found;
    if (paths.config.empty())
        return found;
    try {
        found.config = Config::read(paths.config);
        if (const std::optional<Layout> layout = layoutOfConfig(found.config))
            (layout == Layout::Timm ? requireTimmArchitecture : requireTransformersArchitecture)(found.config);
    } catch (const Error& error) {
        const Config& config = found.config;
        const bool wasSavedWithThem =
            hasLibraryName(paths.weights) && (!config || config["model_type"] || config["pretrained_cfg"]);
        // Some of timm's other ViTs have the very tensors of the plain one.
        if (paths.weights.empty() || wasSavedWithThem || mentions(textOrNothing(config["architecture"]), "_patch"))
            throw;
        found.fault = error;
    }
    return found;
}

/// The checkpoint's tensors, with no value read yet, and what goes with them.
struct OpenedCheckpoint {
    CheckpointSource source;
    Backbone backbone;
    Warnings warnings;
    bool borrowsLabels = false; ///< An adapter brought the head, and its base model the config.
};

Backbone openBackbone(const CheckpointPaths& paths, const FoundConfig& found, Warnings& warnings)
{
    if (paths.weights.empty()) {
        refuseCheckpoint(paths.folder, "The folder has no weights.",
                         "Add the model's .safetensors, .bin or .pth file, or choose the folder that has it, such as a "
                         "Trainer's checkpoint-N.");
    }
    const StoredTensors tensors = readWeightFiles(paths.weights);
    try {
        return findBackbone(paths.weights, tensors, warnings);
    } catch (const Error&) {
        if (found.fault && found.config) // It names the architecture.
            throw Error(*found.fault);
        throw;
    }
}

OpenedCheckpoint openCheckpoint(const CheckpointPaths& paths, const LoadOptions& options)
{
    const Config adapter = paths.adapterConfig.empty() ? Config() : Config::read(paths.adapterConfig);
    if (adapter)
        requirePlainLora(adapter);
    const FoundConfig found = findConfig(paths);
    OpenedCheckpoint opened{.warnings = paths.warnings};
    opened.backbone = openBackbone(paths, found, opened.warnings);
    if (adapter)
        opened.borrowsLabels =
            applyLora(opened.backbone, adapter, readWeightFiles(paths.adapterWeights)) && paths.configIsTheBases;

    CheckpointSource& source = opened.source;
    source.file = adapter ? paths.adapterWeights : paths.weights;
    source.layout = opened.backbone.place.layout;
    source.attentionHeads = options.attentionHeads;
    opened.backbone.file = source.file;
    if (!found.fault && layoutOfConfig(found.config) == source.layout)
        source.config = found.config;
    const bool adaptsClassifier =
        mentions(textOrNothing(adapter["auto_mapping"]["base_model_class"]), "ForImageClassification");
    source.isClassifier = adaptsClassifier || isOfClassifier(source.config);
    adoptCompanions(opened.backbone, source.config, source.isClassifier);
    source.leftOutLayers = adoptHead(opened.backbone, opened.warnings);
    if (!source.config && !paths.config.empty()) {
        opened.warnings.push_back({pathText(paths.config),
                                   (found.fault ? found.fault->cause() + " " : "") +
                                       "The file does not describe the weights beside it, and was not used.",
                                   "Move it away, or replace it with the one that was saved with them."});
    }
    if (source.layout == Layout::Transformers || source.layout == Layout::Tower || source.layout == Layout::Dinov3)
        source.processor = readProcessor(paths.processors);
    if (adaptsClassifier && !opened.backbone.tensors.contains("head.weight") && !source.leftOutLayers) {
        opened.warnings.push_back(
            {pathText(source.file),
             "Neither the adapter nor its base model has the classifier, so the model predicts nothing.",
             "Train it with modules_to_save=[\"classifier\"]."});
        source.leftOutLayers = true;
    }
    return opened;
}

void applyNormalisation(const LoadOptions& options, const CheckpointSource& source, Model& model)
{
    Recipe& recipe = model.recipe;
    const auto isAboutIt = [](const Warning& warning) { return warning.topic == Warning::Topic::Normalisation; };
    if (options.normalisation) {
        recipe.mean = options.normalisation->mean;
        recipe.deviation = options.normalisation->deviation;
        for (std::size_t i = 0; i < 3; ++i) {
            if (!std::isfinite(recipe.mean[i]) || !std::isfinite(recipe.deviation[i]) || recipe.deviation[i] <= 0)
                throw Error(Error::Code::Usage, "Normalisation", "A mean must be finite, and a deviation above 0.",
                            "Correct the numbers.");
        }
        std::erase_if(model.warnings, isAboutIt);
    }

    recipe.grey = model.shape.channels == 1;
    const auto isUniform = [](const std::array<float, 3>& values) {
        return values[0] == values[1] && values[1] == values[2];
    };
    if (!recipe.grey || (isUniform(recipe.mean) && isUniform(recipe.deviation)))
        return;
    for (std::array<float, 3>* values : {&recipe.mean, &recipe.deviation})
        values->fill(((*values)[0] + (*values)[1] + (*values)[2]) / 3);
    const std::string cause = "The model reads grey levels, so the three colours' means and deviations were averaged.";
    if (const auto earlier = std::find_if(model.warnings.begin(), model.warnings.end(), isAboutIt);
        earlier != model.warnings.end())
        earlier->cause += " " + cause;
    else
        model.warnings.push_back({pathText(source.file), cause, giveNormalisation, Warning::Topic::Normalisation});
}

/// A checkpoint whose tensor names and shapes make a model.
class CheckedCheckpoint {
public:
    CheckedCheckpoint(const std::filesystem::path& path, const LoadOptions& options)
        : CheckedCheckpoint(openCheckpoint(locateCheckpoint(path, options), options), options)
    {
    }

    const ModelShape& shape() const { return m_outline.shape; }
    const Warnings& warnings() const { return m_outline.warnings; }

    Model load(const Progress& progress)
    {
        m_weights.startReading(progress);
        Model model = readFamily(m_weights, m_source);
        model.shape = m_outline.shape;
        model.recipe = m_outline.recipe;
        model.readout.labels = m_outline.readout.labels;
        model.warnings = m_outline.warnings;
        return model;
    }

private:
    CheckedCheckpoint(OpenedCheckpoint opened, const LoadOptions& options)
        : m_source(std::move(opened.source)),
          m_weights(m_source.file, opened.backbone.place.root, std::move(opened.backbone.tensors)),
          m_outline(readFamily(m_weights, m_source))
    {
        m_weights.requireAllUsed();
        ModelShape& shape = m_outline.shape;
        shape.inputSize = m_outline.recipe.inputSize;
        if (std::min(shape.inputSize.width, shape.inputSize.height) < shape.patchSize) {
            refuseCheckpoint(m_source.file, "The model's input size is smaller than one patch.",
                             "Check that its preprocessing settings belong to this model.");
        }
        Warnings& warnings = m_outline.warnings;
        warnings.insert(warnings.begin(), opened.warnings.begin(), opened.warnings.end());
        applyNormalisation(options, m_source, m_outline);

        const std::string subject = pathText(m_source.file);
        shape.scoring =
            options.scoring ? *options.scoring : readScoring(m_source.config, shape.classes, subject, warnings);
        const std::vector<std::string>& labels = m_outline.readout.labels =
            readLabels(m_source.config, shape.classes, subject, warnings);
        if (opened.borrowsLabels && !labels.empty() && !labels.front().empty()) {
            warnings.push_back({subject,
                                "The adapter has its own classifier but no class names. The base model has as many "
                                "classes, and its names were used.",
                                giveLabels, Warning::Topic::Labels});
        }
    }

    CheckpointSource m_source;
    Weights m_weights;
    Model m_outline; ///< Everything but the values.
};

} // namespace

Model loadModel(const std::filesystem::path& path, const Progress& progress)
{
    return loadModel(path, {}, progress);
}

Model loadModel(const std::filesystem::path& path, const LoadOptions& options, const Progress& progress)
{
    return CheckedCheckpoint(path, options).load(progress);
}

TextEncoder loadTextEncoder(const std::filesystem::path& path, const LoadOptions& options, const Progress& progress)
{
    OpenedCheckpoint opened = openCheckpoint(locateCheckpoint(path, options), options);
    std::erase_if(opened.backbone.tensors, [](const auto& entry) { return !entry.first.starts_with("text"); });
    if (opened.backbone.tensors.empty())
        throw Error(Error::Code::Usage, pathText(path), "This model has no text encoder, so it takes no words.",
                    "Choose a whole CLIP or SigLIP model.");
    Weights weights(opened.source.file, "", std::move(opened.backbone.tensors));
    readTextEncoder(weights, opened.source);
    weights.requireAllUsed();
    weights.startReading(progress);
    return readTextEncoder(weights, opened.source);
}

ModelShape describeModel(const std::filesystem::path& path)
{
    return describeModel(path, {});
}

ModelShape describeModel(const std::filesystem::path& path, const LoadOptions& options, Warnings* warnings)
{
    const CheckedCheckpoint checkpoint(path, options);
    if (warnings)
        *warnings = checkpoint.warnings();
    return checkpoint.shape();
}

} // namespace vitrine
