#include "core/training/ModelFiles.h"

#include "core/base/Error.h"
#include "core/checkpoint/Config.h"
#include "core/checkpoint/Opening.h"
#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/training/NamedTensors.h"

#include <nlohmann/json.hpp>

#include <bit>
#include <map>
#include <numeric>

namespace vitrine {
namespace {

using SavedJson = nlohmann::json;

void eraseKeys(SavedJson& object, std::initializer_list<const char*> keys)
{
    for (const char* key : keys)
        object.erase(key);
}

SavedJson sidesJson(Size size)
{
    return size.width == size.height ? SavedJson(size.width) : SavedJson{size.height, size.width};
}

SavedJson transformersConfig(const Model& model, SavedJson config)
{
    static const std::map<std::string, std::string> classes = {
        {"vit", "ViT"}, {"deit", "DeiT"}, {"dinov2", "Dinov2"}, {"dinov2_with_registers", "Dinov2WithRegisters"}};
    const ModelShape& shape = model.shape;
    const std::string type = transformersType(shape);
    eraseKeys(config, {"id2label", "label2id", "num_labels", "torch_dtype", "_name_or_path", "use_mask_token"});
    config.update({{"model_type", type},
                   {"architectures", {classes.at(type) + "ForImageClassification"}},
                   {"problem_type", "single_label_classification"},
                   {"dtype", "float32"},
                   {"image_size", sidesJson(shape.inputSize)},
                   {"patch_size", shape.patchSize},
                   {"hidden_size", shape.width},
                   {"num_hidden_layers", shape.layers},
                   {"num_attention_heads", shape.heads}});
    if (!shape.hasLayerScale)
        config["intermediate_size"] = shape.mlpSize;
    config.emplace("layer_norm_eps", model.blocks.front().attentionNorm.epsilon);
    for (int index = 0; index < shape.classes; ++index) {
        config["id2label"][std::to_string(index)] = model.readout.labels[index];
        config["label2id"][model.readout.labels[index]] = index;
    }
    return config;
}

SavedJson transformersProcessor(const Recipe& recipe)
{
    const Size input = recipe.inputSize;
    const Size box{int(input.width / recipe.cropWidth + 1e-6), int(input.height / recipe.cropHeight + 1e-6)};
    const bool covers = recipe.fit == Fit::Cover;
    const bool crops = covers || box != input;
    SavedJson settings{{"image_processor_type", covers  ? "BitImageProcessor"
                                                : crops ? "DeiTImageProcessor"
                                                        : "ViTImageProcessor"},
                       {"do_resize", true},
                       {"size", covers ? SavedJson{{"shortest_edge", box.width}}
                                       : SavedJson{{"width", box.width}, {"height", box.height}}},
                       {"resample", int(recipe.filter)},
                       {"do_rescale", true},
                       {"rescale_factor", 1.0 / 255},
                       {"do_normalize", true},
                       {"image_mean", recipe.mean},
                       {"image_std", recipe.deviation}};
    if (crops)
        settings.update({{"do_center_crop", true}, {"crop_size", {{"width", input.width}, {"height", input.height}}}});
    return settings;
}

SavedJson timmConfig(const Model& model, const SavedJson& base)
{
    static const std::map<Pooling, std::string> pools = {{Pooling::ClassToken, "token"},
                                                         {Pooling::ClassAndDistillation, "token"},
                                                         {Pooling::Mean, "avg"},
                                                         {Pooling::Max, "max"},
                                                         {Pooling::MeanAndMax, "avgmax"}};
    static const std::array filters{"nearest", "lanczos", "bilinear",
                                    "bicubic", "box",     "hamming"}; // Filter indexes this.
    static const std::array fits{"squash", "center", "border"};       // Fit indexes this.
    const ModelShape& shape = model.shape;
    const Recipe& recipe = model.recipe;
    const auto objectAt = [&](const char* key) {
        return base.contains(key) && base[key].is_object() ? base[key] : SavedJson::object();
    };

    SavedJson arguments = objectAt("model_args");
    arguments.erase("num_classes"); // transformers passes that itself, and fails if it is here too.
    arguments.update({{"img_size", sidesJson(shape.inputSize)},
                      {"num_heads", shape.heads},
                      {"global_pool", pools.at(model.readout.pooling)},
                      {"fc_norm", model.readout.pooledNorm.has_value()}});
    SavedJson settings = objectAt("pretrained_cfg");
    eraseKeys(settings,
              {"label_offset", "label_names", "label_descriptions", "test_input_size", "test_crop_pct", "file"});
    settings.update({{"input_size", {3, shape.inputSize.height, shape.inputSize.width}},
                     {"interpolation", filters.at(int(recipe.filter))},
                     {"crop_pct", recipe.cropWidth},
                     {"crop_mode", fits.at(int(recipe.fit))},
                     {"mean", recipe.mean},
                     {"std", recipe.deviation},
                     {"custom_load", false},
                     {"num_classes", shape.classes}});
    return {{"architecture", base.at("architecture")},
            {"num_classes", shape.classes},
            {"num_features", shape.width},
            {"global_pool", arguments["global_pool"]},
            {"label_names", model.readout.labels},
            {"model_args", arguments},
            {"pretrained_cfg", settings}};
}

/// The length of the header, the header, and then each tensor's floats.
void writeSafetensors(const std::vector<NamedTensor>& tensors, const std::function<void(std::string_view)>& write)
{
    static_assert(std::endian::native == std::endian::little);
    SavedJson header{{"__metadata__", {{"format", "pt"}}}};
    std::uint64_t offset = 0;
    for (const NamedTensor& tensor : tensors) {
        const std::uint64_t bytes =
            std::accumulate(tensor.shape.begin(), tensor.shape.end(), std::uint64_t(sizeof(float)), std::multiplies());
        header[tensor.name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {offset, offset + bytes}}};
        offset += bytes;
    }
    std::string text = header.dump();
    text.resize((text.size() + 7) / 8 * 8, ' ');
    const std::uint64_t length = text.size();
    write({reinterpret_cast<const char*>(&length), sizeof(length)});
    write(text);
    for (const NamedTensor& tensor : tensors) {
        const Matrix values = tensor.values();
        write({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
    }
}

} // namespace

ModelFormat formatOf(const std::filesystem::path& path, const LoadOptions& options)
{
    const CheckpointSource source = openCheckpoint(path, options).source;
    Warnings warnings;
    describeModel(path, options, &warnings);
    const auto contradictsIt = [&](const Warning& warning) {
        return warning.code == Warning::Code::ConfigUnused || warning.code == Warning::Code::ConfigOverruled;
    };
    if (source.config && std::ranges::none_of(warnings, contradictsIt))
        return {source.layout == Layout::Timm ? Library::Timm : Library::Transformers, source.config.written()};
    throw Error(Error::Code::Model, pathText(path),
                "These weights have no config.json of transformers or timm that describes them, so a fine-tuned model "
                "could not be saved for either.",
                "Save the model with save_pretrained() or timm's save_for_hf(), or teach it a new head.");
}

std::vector<ModelFile> modelFiles(const Model& model, const ModelFormat& format)
{
    const auto jsonFile = [](const char* name, const SavedJson& json) {
        return ModelFile{name, [text = json.dump(2) + '\n'](const auto& write) { write(text); }};
    };
    const SavedJson base = SavedJson::parse(format.config);
    const ModelFile weights{"model.safetensors", [&model, library = format.library](const auto& write) {
                                writeSafetensors(namedTensors(model, library), write);
                            }};
    if (format.library == Library::Timm)
        return {weights, jsonFile("config.json", timmConfig(model, base))};
    return {weights, jsonFile("config.json", transformersConfig(model, base)),
            jsonFile("preprocessor_config.json", transformersProcessor(model.recipe))};
}

} // namespace vitrine
