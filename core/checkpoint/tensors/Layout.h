#pragma once

#include "core/checkpoint/formats/StoredTensor.h"

#include <string_view>

// What each library calls the tensors of a backbone.

namespace vitrine {

/// Meta's DINO, DINOv2 and MAE files are laid out as timm's. The image tower of CLIP or SigLIP, and DINOv3,
/// are transformers' too. Swin and ResNet each stand for three libraries.
enum class Layout { Transformers, Timm, Torchvision, VitPytorch, Tower, Dinov3, Swin, ResNet };

using TextPairs = std::vector<std::pair<std::string_view, std::string_view>>;

/// Replaces the first text of each rule by the second, rule by rule. A ^ stands for the start of the name.
std::string respelt(std::string name, const TextPairs& rules);

/// Where a backbone lies in a file.
struct BackbonePlace {
    Layout layout = Layout::Timm;
    std::string root;        ///< What comes before its names: nothing, or ends with a dot.
    Layout library = layout; ///< Whose names Swin or a ResNet has. torchvision's ResNet counts as timm's.
};

/// The backbone whose patch embedding has this name, if it is one.
std::optional<BackbonePlace> backboneMarkedBy(const std::string& name);

/// Without the parts that DataParallel, torch.compile and the like add.
std::string withoutWrappers(const std::string& name);

/// The one spelling that the readers know, of a name below the root. torchvision's names become timm's.
std::string standardName(std::string name, Layout layout);

/// Whether a standard name is part of the backbone, as opposed to a head or anything else beside it.
bool isBackboneName(const std::string& name, Layout layout);

/// Throws if this tensor of a backbone shows that its blocks are not the plain ones.
void refuseOtherBlocks(const std::string& name, const std::filesystem::path& file);

/// Throws for tensors among which there is no backbone, saying what they are where that is known.
[[noreturn]] void refuseOtherModel(const StoredTensors& tensors, const std::filesystem::path& file);

inline bool mentions(std::string_view name, std::string_view part)
{
    return name.find(part) != std::string_view::npos;
}

} // namespace vitrine
