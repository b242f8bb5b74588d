#pragma once

#include "core/checkpoint/Config.h"

// Every key of a checkpoint's settings is followed, known to change nothing, or refused by name. Each of these throws
// Error::Code::Model for a key of the third kind. A key whose value is null counts as absent.

namespace vitrine {

/// A config.json of transformers, with its towers' settings.
void requireKnownTransformersKeys(const Config& config);
/// A config.json of timm, with its model_args and pretrained_cfg. DINOv3 is built by another class than the rest.
void requireKnownTimmKeys(const Config& config, bool isRotary);
/// For Swin and ResNet, from either library.
void requireKnownStagedKeys(const Config& config, bool isTimms);
void requireKnownProcessorKeys(const Config& settings, bool cropsByShare);
void requireKnownAdapterKeys(const Config& config);
void requireKnownOpenClipKeys(const Config& config);

} // namespace vitrine
