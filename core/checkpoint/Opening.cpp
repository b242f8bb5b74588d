#include "core/checkpoint/Opening.h"

#include "core/base/Error.h"
#include "core/checkpoint/KnownKeys.h"
#include "core/checkpoint/families/OpenClipConfig.h"
#include "core/checkpoint/families/Recipes.h"
#include "core/checkpoint/families/Staged.h"
#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/formats/WeightFiles.h"
#include "core/checkpoint/tensors/Companions.h"
#include "core/checkpoint/tensors/Lora.h"
#include "core/checkpoint/tensors/StagedLayouts.h"

namespace vitrine {
namespace {

std::string textOrNothing(const Config& value)
{
    return value.isText() ? value.text() : "";
}

/// The layout of the weights that a config is for. Nothing for one that no library wrote, such as a training script's.
std::optional<Layout> layoutOfConfig(const Config& config)
{
    if (const std::optional<Layout> staged = stagedLayoutOf(config))
        return staged;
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
        if (const std::optional<Layout> layout = layoutOfConfig(found.config); layout && !hasStages(*layout))
            (layout == Layout::Timm ? requireTimmArchitecture : requireTransformersArchitecture)(found.config);
    } catch (const Error& error) {
        const Config& config = found.config;
        const bool wasSavedWithThem =
            hasLibraryName(paths.weights) && (!config || config["model_type"] || config["pretrained_cfg"]);
        // Some of timm's other ViTs have the very tensors of the plain one.
        if (paths.weights.empty() || wasSavedWithThem || mentions(textOrNothing(config["architecture"]), "_patch") ||
            mentions(textOrNothing(config["architecture"]), "resnet"))
            throw;
        found.fault = error;
    }
    return found;
}

void openWeights(const CheckpointPaths& paths, const FoundConfig& found, OpenedCheckpoint& opened)
{
    if (paths.weights.empty()) {
        refuseCheckpoint(paths.folder, "The folder has no weights.",
                         "Add the model's .safetensors, .bin or .pth file, or choose the folder that has it, such as a "
                         "Trainer's checkpoint-N.");
    }
    CheckpointSource& source = opened.source;
    WeightFile file = readWeightFiles(paths.weights);
    const Origin origin = renameToKnownLayout(file);
    try {
        opened.backbone = findBackbone(paths.weights, file.tensors, source.options, source.findings);
    } catch (const Error&) {
        if (found.fault && found.config) // The config names the architecture.
            throw Error(*found.fault);
        throw;
    }
    source.layout = opened.backbone.place.layout;
    source.library = opened.backbone.place.library;
    if (!source.options.guessesAsBefore || origin != Origin::Known || !file.modules.empty())
        source.notes = readNotes(file, opened.backbone, origin);
}

/// Why a config of the weights' own library is not theirs, or nothing.
std::string misfitOf(const Config& config, const Backbone& backbone)
{
    if (hasStages(backbone.place.layout))
        return isTimmConfig(config) == (backbone.place.library == Layout::Transformers)
                   ? "The config is another library's. "
                   : "";
    const auto [width, layers] =
        backbone.place.layout == Layout::Timm ? sizesStatedByTimm(config) : sizesStatedByTransformers(config);
    if (width != 0 && width != backbone.width)
        return "The config is for a width of " + std::to_string(width) + ", not " + std::to_string(backbone.width) +
               ". ";
    // Where the blocks cannot be counted from 0, the reader names the tensor that is missing.
    if (const int depth = backbone.depth(); layers != 0 && depth != 0 && layers != depth)
        return "The config is for " + std::to_string(layers) + " layers, not " + std::to_string(depth) + ". ";
    return {};
}

void requireKnownKeysOf(const CheckpointSource& source)
{
    requireKnownProcessorKeys(source.processor, source.layout == Layout::ResNet);
    if (hasStages(source.layout))
        return requireKnownStagedKeys(source.config, isTimmConfig(source.config));
    if (source.layout != Layout::Timm)
        return requireKnownTransformersKeys(source.config);
    const std::optional<TimmArchitecture> named = timmArchitectureNamed(source.config["architecture"].text());
    requireKnownTimmKeys(source.config, named && named->isRotary);
}

/// Gives the source the config and the processor that describe its weights, and warns of a config that does not.
void adoptSettings(const CheckpointPaths& paths, const FoundConfig& found, OpenedCheckpoint& opened)
{
    CheckpointSource& source = opened.source;
    const bool isOpenClips = source.layout == Layout::Tower && source.notes.origin != Origin::Known;
    std::filesystem::path file = paths.config;
    if (source.library == Layout::Transformers || source.layout == Layout::Tower || source.layout == Layout::Dinov3)
        source.processor = readProcessor(paths.processors);
    if (isOpenClips && !paths.openClipConfig.empty()) {
        const TowerSettings settings = readOpenClipConfig(paths.openClipConfig);
        file = paths.openClipConfig;
        source.config = settings.config;
        source.processor = settings.processor;
    } else if (!found.fault && layoutOfConfig(found.config) == source.layout) {
        source.config = found.config;
    }
    if (isOpenClips && source.config)
        source.notes.activation.reset();

    // Some of the blocks that are to be counted may lie among the extras.
    adoptCompanions(opened.backbone, {}, false);
    std::string fault = found.fault ? found.fault->cause() + " " : "";
    if (source.config && !source.options.guessesAsBefore)
        fault = misfitOf(source.config, opened.backbone);
    if (!fault.empty())
        source.config = {};
    if (!source.config && !file.empty()) {
        source.findings.warnings.push_back(
            {pathText(file), fault + "The file does not describe the weights beside it, and was not used.",
             "Move it away, or replace it with the one that was saved with them.", Warning::Code::ConfigUnused});
    }
    if (!source.options.guessesAsBefore)
        requireKnownKeysOf(source);
}

} // namespace

OpenedCheckpoint openCheckpoint(const std::filesystem::path& path, const LoadOptions& options)
{
    const CheckpointPaths paths = locateCheckpoint(path, options);
    const Config adapter = paths.adapterConfig.empty() ? Config() : Config::read(paths.adapterConfig);
    if (adapter)
        requirePlainLora(adapter);
    if (!options.guessesAsBefore)
        requireKnownAdapterKeys(adapter);
    const FoundConfig found = findConfig(paths);
    OpenedCheckpoint opened{{.options = options, .findings = {{}, paths.questions}}};
    CheckpointSource& source = opened.source;
    openWeights(paths, found, opened);
    if (adapter) {
        opened.borrowsLabels = applyLora(opened.backbone, adapter, readWeightFiles(paths.adapterWeights).tensors) &&
                               paths.configIsTheBases;
    }
    source.file = opened.backbone.file = adapter ? paths.adapterWeights : paths.weights;
    adoptSettings(paths, found, opened);

    const bool adaptsClassifier =
        mentions(textOrNothing(adapter["auto_mapping"]["base_model_class"]), "ForImageClassification");
    source.isClassifier = adaptsClassifier || isOfClassifier(source.config);
    adoptCompanions(opened.backbone, source.config, source.isClassifier);
    source.head = adoptHead(opened.backbone, source.findings.warnings);
    if (adaptsClassifier && !opened.backbone.tensors.contains("head.weight") && !source.head.leftOutLayers) {
        source.findings.warnings.push_back(
            {pathText(source.file),
             "Neither the adapter nor its base model has the classifier, so the model predicts nothing.",
             "Train it with modules_to_save=[\"classifier\"].", Warning::Code::NoHead});
        source.head.leftOutLayers = true;
    }
    return opened;
}

} // namespace vitrine
