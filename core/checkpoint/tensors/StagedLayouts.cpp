#include "core/checkpoint/tensors/StagedLayouts.h"

namespace vitrine {

std::optional<BackbonePlace> stagedBackboneMarkedBy(const std::string& name, const StoredTensors& tensors)
{
    struct Mark {
        std::string first;
        std::string other;
        Layout layout;
        Layout library;
    };
    using enum Layout;
    static const std::vector<Mark> marks = {
        {"embeddings.patch_embeddings.projection.weight", "encoder.layers.0.blocks.0.layernorm_before.weight", Swin,
         Transformers},
        {"patch_embed.proj.weight", "layers.0.blocks.0.attn.relative_position_bias_table", Swin, Timm},
        {"features.0.0.weight", "features.1.0.attn.relative_position_bias_table", Swin, Torchvision},
        {"embedder.embedder.convolution.weight", "encoder.stages.0.layers.0.layer.0.convolution.weight", ResNet,
         Transformers},
        {"conv1.weight", "layer1.0.bn1.running_var", ResNet, Timm}};
    for (const Mark& mark : marks) {
        if (!name.ends_with(mark.first))
            continue;
        const std::string root = name.substr(0, name.size() - mark.first.size());
        // CLIP's ResNet starts with three convolutions, and is another model.
        if ((root.empty() || root.ends_with('.')) && tensors.contains(root + mark.other) &&
            !tensors.contains(root + "conv2.weight"))
            return BackbonePlace{mark.layout, root, mark.library};
    }
    return std::nullopt;
}

std::string standardSwinName(std::string name)
{
    static const TextPairs transformers = {{"^embeddings.patch_embeddings.projection.", "^patch_embed.proj."},
                                           {"^embeddings.norm.", "^patch_embed.norm."},
                                           {"^embeddings.position_embeddings", "^pos_embed"},
                                           {"^embeddings.mask_token", "^mask_token"},
                                           {"^encoder.layers.", "^layers."},
                                           {"^layernorm.", "^norm."},
                                           {".attention.self.query.", ".attn.q_proj."},
                                           {".attention.self.key.", ".attn.k_proj."},
                                           {".attention.self.value.", ".attn.v_proj."},
                                           {".attention.self.", ".attn."},
                                           {".attention.relative_position_bias.", ".attn."},
                                           {".attention.output.dense.", ".attn.proj."},
                                           {".attention.o_proj.", ".attn.proj."},
                                           {".attention.", ".attn."},
                                           {".intermediate.dense.", ".mlp.fc1."},
                                           {".output.dense.", ".mlp.fc2."},
                                           {".layernorm_before.", ".norm1."},
                                           {".layernorm_after.", ".norm2."}};
    static const TextPairs torchvision = {{"^features.0.0.", "^patch_embed.proj."},
                                          {"^features.0.2.", "^patch_embed.norm."},
                                          {"^features.1.", "^layers.0.blocks."},
                                          {"^features.2.", "^layers.1.downsample."},
                                          {"^features.3.", "^layers.1.blocks."},
                                          {"^features.4.", "^layers.2.downsample."},
                                          {"^features.5.", "^layers.2.blocks."},
                                          {"^features.6.", "^layers.3.downsample."},
                                          {"^features.7.", "^layers.3.blocks."},
                                          {".mlp.0.", ".mlp.fc1."},
                                          {".mlp.3.", ".mlp.fc2."}};
    // This is how the paper's own code spells it.
    return name == "absolute_pos_embed" ? "pos_embed" : respelt(respelt(std::move(name), transformers), torchvision);
}

std::string standardResNetName(std::string name)
{
    static const TextPairs transformers = {
        {"^embedder.embedder.convolution.", "^conv1."}, {"^embedder.embedder.normalization.", "^bn1."},
        {"^encoder.stages.0.layers.", "^layer1."},      {"^encoder.stages.1.layers.", "^layer2."},
        {"^encoder.stages.2.layers.", "^layer3."},      {"^encoder.stages.3.layers.", "^layer4."},
        {".shortcut.convolution.", ".downsample.0."},   {".shortcut.normalization.", ".downsample.1."},
        {".layer.0.convolution.", ".conv1."},           {".layer.0.normalization.", ".bn1."},
        {".layer.1.convolution.", ".conv2."},           {".layer.1.normalization.", ".bn2."},
        {".layer.2.convolution.", ".conv3."},           {".layer.2.normalization.", ".bn3."}};
    return respelt(std::move(name), transformers);
}

std::int64_t lastWidthOf(const StoredTensors& standard, Layout layout)
{
    // The names sort by stage, and then by a block's convolutions.
    std::int64_t width = 0;
    for (const auto& [name, tensor] : standard) {
        const bool showsWidth =
            layout == Layout::Swin ? name == "norm.weight" : name.starts_with("layer") && mentions(name, ".0.conv");
        if (showsWidth && !tensor.shape.empty())
            width = tensor.shape.front();
    }
    return width;
}

} // namespace vitrine
