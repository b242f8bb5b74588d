#pragma once

#include "core/checkpoint/tensors/Layout.h"

// What transformers, timm and torchvision call the tensors of Swin and ResNet. The readers know timm's names.

namespace vitrine {

inline bool hasStages(Layout layout)
{
    return layout == Layout::Swin || layout == Layout::ResNet;
}

/// The Swin or ResNet whose first convolution has this name, if the other tensors show that it is one.
std::optional<BackbonePlace> stagedBackboneMarkedBy(const std::string& name, const StoredTensors& tensors);

std::string standardSwinName(std::string name);
std::string standardResNetName(std::string name);

/// The width of the features that the head reads, or 0 where the tensors do not show it.
std::int64_t lastWidthOf(const StoredTensors& standard, Layout layout);

} // namespace vitrine
