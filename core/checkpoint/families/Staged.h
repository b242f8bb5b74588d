#pragma once

#include "core/checkpoint/families/Family.h"

// What the readers of Swin and ResNet share.

namespace vitrine {

/// Swin or ResNet, for a config of transformers or timm that names one whose blocks are the plain ones.
std::optional<Layout> stagedLayoutOf(const Config& config);
/// Whether timm wrote the config, and not transformers.
bool isTimmConfig(const Config& config);

/// Appends the stage, which makes it the model's last.
void addStage(const Stage& stage, ModelShape& shape);
/// Chooses the recipe. `usualSide` is the input's where no file gives one.
void chooseStagedRecipe(const CheckpointSource& source, const std::string& type, int usualSide, Model& model);
/// Reads the head, which reads the mean of the last grid.
void readMeanAndHead(Weights& weights, const CheckpointSource& source, Model& model);

} // namespace vitrine
