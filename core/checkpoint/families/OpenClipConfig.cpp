#include "core/checkpoint/families/OpenClipConfig.h"

#include "core/checkpoint/KnownKeys.h"
#include "core/checkpoint/formats/CheckpointFile.h"

#include <nlohmann/json.hpp>

namespace vitrine {

TowerSettings readOpenClipConfig(const std::filesystem::path& file)
{
    using Json = nlohmann::json;
    const Config whole = Config::read(file);
    requireKnownOpenClipKeys(whole);
    const Config vision = whole["model_cfg"]["vision_cfg"];
    const Config text = whole["model_cfg"]["text_cfg"];
    const char* activation = whole["model_cfg"]["quick_gelu"].flag(false) ? "quick_gelu" : "gelu";
    const int width = vision["width"].integer(768, 1, 1 << 17);
    const Size size = vision["image_size"].size({224, 224});
    const Json sides{{"height", size.height}, {"width", size.width}};
    const Json config{
        {"model_type", "clip"},
        {"vision_config",
         {{"hidden_size", width},
          {"num_hidden_layers", vision["layers"].integer(12, 1, 1024)},
          {"num_attention_heads", width / vision["head_width"].integer(std::min(64, width), 1, width)},
          {"image_size", sides},
          {"hidden_act", activation}}},
        {"text_config", {{"num_attention_heads", text["heads"].integer(8, 1, 1024)}, {"hidden_act", activation}}}};

    const Config photos = whole["preprocess_cfg"];
    const std::string mode = photos["resize_mode"].text("shortest");
    if (mode != "squash" && (mode != "shortest" || size.width != size.height))
        photos["resize_mode"].refuse("must be squash, or shortest with a square input");
    const Json processor{{"image_processor_type", "CLIPImageProcessor"},
                         {"size", mode == "squash" ? sides : Json(size.width)},
                         {"crop_size", sides},
                         {"resample", photos["interpolation"].text() == "bilinear" ? 2 : 3},
                         {"image_mean", Json::parse(photos["mean"].written())},
                         {"image_std", Json::parse(photos["std"].written())}};
    return {Config::parse(config.dump(), file, fetchAgain), Config::parse(processor.dump(), file, fetchAgain)};
}

} // namespace vitrine
