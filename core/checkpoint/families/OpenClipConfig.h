#pragma once

#include "core/checkpoint/Config.h"

namespace vitrine {

struct TowerSettings {
    Config config;
    Config processor;
};

/// What an open_clip_config.json says, as the config and the processor of transformers' CLIP would say it.
TowerSettings readOpenClipConfig(const std::filesystem::path& file);

} // namespace vitrine
