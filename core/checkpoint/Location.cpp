#include "core/checkpoint/Location.h"

#include "core/base/Error.h"
#include "core/checkpoint/Config.h"
#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/formats/WeightFiles.h"

#include <algorithm>
#include <array>

namespace vitrine {
namespace {

namespace fs = std::filesystem;

constexpr std::array libraryWeightNames = {"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin",
                                           "pytorch_model.bin.index.json"};

/// True of a broken link too, which is then reported by its name.
bool hasEntry(const fs::path& path)
{
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

bool isFolder(const fs::path& path)
{
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

template <typename Names>
fs::path firstEntry(const fs::path& folder, const Names& names)
{
    for (const char* name : names) {
        if (hasEntry(folder / name))
            return folder / name;
    }
    return {};
}

/// With a name of its own, even if it was given as "." or with a final slash.
fs::path fullPath(const fs::path& folder)
{
    std::error_code ignored;
    return (fs::absolute(folder, ignored) / "").lexically_normal().parent_path();
}

bool hasWeightEnding(const std::string& name)
{
    return std::ranges::any_of(std::array{".safetensors", ".bin", ".pth", ".pt", ".ckpt", ".pth.tar", ".npz"},
                               [&](const char* ending) { return name.ends_with(ending); });
}

/// Hidden files and what trainers save of their own state are not among them.
std::set<fs::path> weightFilesIn(const fs::path& folder, bool (*hasEnding)(const std::string&) = hasWeightEnding)
{
    constexpr std::array others = {".",      "training_args", "optimizer",    "scheduler",
                                   "scaler", "rng_state",     "random_states"};
    std::set<fs::path> files;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end; entry.increment(failure)) {
        const std::string name = pathText(entry->path().filename());
        if (hasEnding(name) && std::ranges::none_of(others, [&](const char* start) { return name.starts_with(start); }))
            files.insert(entry->path());
    }
    return files;
}

fs::path findWeights(const fs::path& folder, Questions& questions)
{
    if (fs::path usual = firstEntry(folder, libraryWeightNames); !usual.empty())
        return usual;
    if (fs::path usual = firstEntry(folder, std::array{"open_clip_model.safetensors"}); !usual.empty())
        return usual;
    std::set<fs::path> files = weightFilesIn(folder);
    if (files.empty()) { // Reading such a file refuses it by its format's name.
        files = weightFilesIn(folder, hasForeignEnding);
        return files.empty() ? fs::path() : *files.begin();
    }
    if (files.size() == 1)
        return *files.begin();

    const auto shown = [](const fs::path& file) { return inQuotes(pathText(file.filename())); };
    const std::string cause =
        "The folder has several weight files, such as " + shown(*files.begin()) + " and " + shown(*files.rbegin());
    const auto isBest = [](const fs::path& file) {
        return pathText(file.filename()).find("best") != std::string::npos;
    };
    if (std::ranges::count_if(files, isBest) != 1)
        refuseCheckpoint(folder, cause + ", and no index of shards.",
                         "Give the path of the one to use, or add the index.");
    const fs::path& best = *std::ranges::find_if(files, isBest);
    Question& question = questions.emplace_back(Question{"model", cause + ".", pathText(best)});
    std::ranges::transform(files, std::back_inserter(question.choices), pathText);
    return best;
}

/// "model-00001-of-00003.safetensors" stands for "model.safetensors.index.json".
fs::path wholeOfShard(const fs::path& file)
{
    const std::u8string stem = file.stem().u8string();
    const std::size_t of = stem.rfind(u8"-of-");
    if (of == std::u8string::npos || of == 0)
        return file;
    const fs::path index = file.parent_path() /
                           (stem.substr(0, stem.rfind(u8'-', of - 1)) + file.extension().u8string() + u8".index.json");
    return hasEntry(index) ? index : file;
}

std::vector<fs::path> findProcessors(const fs::path& folder)
{
    std::vector<fs::path> folders = {folder};
    // The Trainer of transformers saves into run/checkpoint-N, and its users save the processor into run.
    if (pathText(fullPath(folder).filename()).starts_with("checkpoint-") || hasEntry(folder / "trainer_state.json"))
        folders.push_back(fullPath(folder).parent_path());
    std::vector<fs::path> files;
    for (const fs::path& place : folders) {
        for (const char* name : {"processor_config.json", "preprocessor_config.json"}) {
            if (hasEntry(place / name))
                files.push_back(place / name);
        }
    }
    return files;
}

/// What lies at `path` itself, which for an adapter may be no full weights.
CheckpointPaths ownFiles(const fs::path& path)
{
    if (!hasEntry(path))
        refuseCheckpoint(path, "There is no such file or folder.", "Check the path.");
    CheckpointPaths paths;
    paths.folder = isFolder(path) ? path : path.has_parent_path() ? path.parent_path() : ".";
    paths.config = firstEntry(paths.folder, std::array{"config.json"});
    paths.openClipConfig = firstEntry(paths.folder, std::array{"open_clip_config.json"});
    paths.processors = findProcessors(paths.folder);
    paths.adapterConfig = firstEntry(paths.folder, std::array{"adapter_config.json"});
    paths.adapterWeights = firstEntry(paths.folder, std::array{"adapter_model.safetensors", "adapter_model.bin"});

    const bool namesWeights = !isFolder(path) && (path.extension() != ".json" || isShardIndex(path));
    if (namesWeights && path.stem() == "adapter_model")
        paths.adapterWeights = path;
    if (paths.adapterConfig.empty() != paths.adapterWeights.empty()) {
        refuseCheckpoint(paths.folder,
                         std::string("The folder has half of an adapter: ") +
                             (paths.adapterConfig.empty() ? "adapter_config.json" : "adapter_model.safetensors") +
                             " is missing.",
                         "Add it, or move the other half away.");
    }
    if (namesWeights && path != paths.adapterWeights)
        paths.weights = wholeOfShard(path);
    else if (paths.adapterConfig.empty())
        paths.weights = findWeights(paths.folder, paths.questions);
    else
        paths.weights = firstEntry(paths.folder, libraryWeightNames);
    return paths;
}

bool lacksBaseModel(const CheckpointPaths& paths)
{
    return !paths.adapterConfig.empty() && paths.weights.empty();
}

struct BaseModelName {
    std::string name;
    std::string revision;
    fs::path local; ///< Empty for a hub id.
};

BaseModelName baseModelOf(const CheckpointPaths& adapter)
{
    const Config config = Config::read(adapter.adapterConfig);
    BaseModelName base{config["base_model_name_or_path"].text(), config["revision"].text("main")};
    const fs::path path(std::u8string(base.name.begin(), base.name.end()));
    const std::string remedy =
        "Set \"base_model_name_or_path\" to that model's folder or hub id, or put its files beside the adapter.";
    if (base.name.empty())
        refuseCheckpoint(adapter.adapterConfig, "The adapter does not name the model that it adapts.", remedy);
    for (const fs::path& place : {adapter.folder / path, fullPath(adapter.folder).parent_path() / path, path}) {
        if (hasEntry(place) && fullPath(place) != fullPath(adapter.folder)) {
            base.local = place;
            return base;
        }
    }
    if (base.name.starts_with('.') || base.name.starts_with('/') || std::ranges::count(base.name, '/') > 1 ||
        base.name.find_first_of("\\:~ ") != std::string::npos)
        refuseCheckpoint(adapter.adapterConfig, "The base model " + inQuotes(base.name) + " is not there.", remedy);
    return base;
}

void addBaseModel(CheckpointPaths& paths, const LoadOptions& options)
{
    const BaseModelName named = baseModelOf(paths);
    if (named.local.empty() && !options.findBaseModel) {
        throw Error(Error::Code::ModelMissing, pathText(paths.adapterConfig),
                    "The adapter needs the base model " + inQuotes(named.name) + ".",
                    "Download it, and set \"base_model_name_or_path\" to its folder.");
    }
    const CheckpointPaths base =
        ownFiles(named.local.empty() ? options.findBaseModel(named.name, named.revision) : named.local);
    if (!base.adapterConfig.empty()) {
        refuseCheckpoint(base.folder, "The adapter's base model has an adapter of its own.",
                         "Merge that one with merge_and_unload(), and save the model.");
    }
    if (!base.questions.empty() && !options.guessesAsBefore) {
        refuseCheckpoint(base.folder, base.questions.front().text,
                         "Set the adapter's \"base_model_name_or_path\" to the one that it was trained on.");
    }
    paths.folder = base.folder;
    paths.weights = base.weights;
    paths.configIsTheBases = paths.config.empty();
    if (paths.configIsTheBases)
        paths.config = base.config;
    paths.processors.insert(paths.processors.end(), base.processors.begin(), base.processors.end());
}

/// An adapter that names its own folder as its base was trained on the weights there.
void settleAdapterBesideWeights(CheckpointPaths& paths, const LoadOptions& options)
{
    const std::string name = Config::read(paths.adapterConfig)["base_model_name_or_path"].text();
    const fs::path base(std::u8string(name.begin(), name.end()));
    const fs::path folder = fullPath(paths.folder);
    const bool namesThem =
        !name.empty() && (fullPath(folder / base) == folder || fullPath(folder.parent_path() / base) == folder);
    if (options.adapter == AdapterUse::Merged) {
        paths.adapterConfig.clear();
        paths.adapterWeights.clear();
    } else if (!options.adapter && !namesThem) {
        paths.questions.push_back({"adapter",
                                   "A LoRA adapter lies beside the weights, which may have it merged already.",
                                   adapterUseNames[0],
                                   {adapterUseNames.begin(), adapterUseNames.end()}});
    }
}

} // namespace

CheckpointPaths locateCheckpoint(const fs::path& path, const LoadOptions& options)
{
    CheckpointPaths paths = ownFiles(path);
    if (lacksBaseModel(paths))
        addBaseModel(paths, options);
    else if (!paths.adapterConfig.empty())
        settleAdapterBesideWeights(paths, options);
    return paths;
}

bool hasLibraryName(const fs::path& weights)
{
    return std::ranges::any_of(libraryWeightNames, [&](const char* name) { return weights.filename() == name; });
}

std::vector<fs::path> checkpointFiles(const fs::path& path, const LoadOptions& options)
{
    CheckpointPaths paths;
    std::set<fs::path> files;
    try {
        paths = ownFiles(path);
        if (lacksBaseModel(paths))
            addBaseModel(paths, options);
        if (isShardIndex(paths.weights))
            files = shardsOf(paths.weights);
    } catch (const Error&) { // Loading reports it.
    }
    files.insert({paths.config, paths.openClipConfig, paths.weights, paths.adapterConfig, paths.adapterWeights});
    files.insert(paths.processors.begin(), paths.processors.end());
    std::erase_if(files, [](const fs::path& file) { return !hasEntry(file); });
    return {files.begin(), files.end()};
}

std::vector<fs::path> checkpointFolders(const fs::path& path, const LoadOptions& options)
{
    return {ownFiles(path).folder, locateCheckpoint(path, options).folder};
}

std::optional<std::string> adapterBaseModel(const fs::path& path)
{
    if (!hasEntry((isFolder(path) ? path : path.parent_path()) / "adapter_config.json"))
        return std::nullopt;
    const CheckpointPaths paths = ownFiles(path);
    if (!lacksBaseModel(paths))
        return std::nullopt;
    const BaseModelName base = baseModelOf(paths);
    return base.local.empty() ? std::optional(base.name) : std::nullopt;
}

bool looksLikeCheckpoint(const fs::path& path)
{
    constexpr std::array configs = {"config.json", "adapter_config.json", "open_clip_config.json"};
    if (isFolder(path))
        return !firstEntry(path, configs).empty() || !weightFilesIn(path).empty() ||
               !weightFilesIn(path, hasForeignEnding).empty();
    const std::string name = pathText(path.filename());
    return hasWeightEnding(name) || hasForeignEnding(name) || isShardIndex(path) ||
           std::ranges::count(configs, name) > 0 || name.ends_with("processor_config.json");
}

} // namespace vitrine
