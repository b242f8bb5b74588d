#include "core/checkpoint/tensors/Layout.h"

#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/tensors/StagedLayouts.h"

#include <algorithm>
#include <set>

namespace vitrine {
namespace {

constexpr const char* useSupportedLayout =
    "Use a plain Vision Transformer from transformers, timm, torchvision, "
    "vit-pytorch, OpenCLIP, Google's .npz files or Meta's DINO, DINOv2 or MAE; or the first Swin or ResNet.";

/// For sharded training, DINOv2 groups its blocks: "blocks.1.3.norm1" is block 3, in the second group.
std::string withoutBlockGroup(std::string name)
{
    constexpr std::string_view blocks = "blocks.";
    const std::size_t dot = name.find('.', blocks.size());
    if (name.starts_with(blocks) && dot != std::string::npos && name[dot + 1] >= '0' && name[dot + 1] <= '9')
        name.erase(blocks.size(), dot + 1 - blocks.size());
    return name;
}

void refuseIfMarked(const std::string& name, const TextPairs& marks, const std::filesystem::path& file)
{
    for (const auto& [mark, model] : marks) {
        if (mentions(name, mark))
            refuseCheckpoint(file, "These are the weights of " + std::string(model) + ", which is not supported.",
                             useSupportedLayout);
    }
}

} // namespace

std::string respelt(std::string name, const TextPairs& rules)
{
    name.insert(0, 1, '^');
    for (const auto& [from, to] : rules) {
        for (std::size_t at = name.find(from); at != std::string::npos; at = name.find(from))
            name.replace(at, from.size(), to);
    }
    return name.substr(1);
}

std::optional<BackbonePlace> backboneMarkedBy(const std::string& name)
{
    static const std::map<std::string, Layout> marks = {
        {"embeddings.patch_embeddings.projection.weight", Layout::Transformers},
        {"embeddings.patch_embedding.weight", Layout::Tower},
        {"embeddings.patch_embeddings.weight", Layout::Dinov3},
        {"patch_embed.proj.weight", Layout::Timm},
        {"conv_proj.weight", Layout::Torchvision},
        {"to_patch_embedding.1.weight", Layout::VitPytorch}};
    for (const auto& [mark, layout] : marks) {
        if (!name.ends_with(mark))
            continue;
        const std::string root = name.substr(0, name.size() - mark.size());
        if (root.empty() || root.ends_with('.'))
            return BackbonePlace{layout, root};
    }
    return std::nullopt;
}

std::string withoutWrappers(const std::string& name)
{
    static const TextPairs wrappers = {{".module.", "."},
                                       {"._orig_mod.", "."},
                                       {"._checkpoint_wrapped_module.", "."},
                                       {"._fsdp_wrapped_module.", "."}};
    return respelt("." + name, wrappers).substr(1);
}

std::string standardName(std::string name, Layout layout)
{
    // The names of transformers 5 in memory. Its save_pretrained() writes those of version 4.
    static const TextPairs transformers = {{"^encoder.layer.", "^layers."},
                                           {"^decoder_encoder.layer.", "^decoder_layers."},
                                           {".attention.attention.query.", ".attention.q_proj."},
                                           {".attention.attention.key.", ".attention.k_proj."},
                                           {".attention.attention.value.", ".attention.v_proj."},
                                           {".attention.output.dense.", ".attention.o_proj."},
                                           {".intermediate.dense.", ".mlp.fc1."},
                                           {".output.dense.", ".mlp.fc2."},
                                           {".mlp.weights_in.", ".mlp.fc1."},
                                           {".mlp.weights_out.", ".mlp.fc2."},
                                           {".norm1.", ".layernorm_before."},
                                           {".norm2.", ".layernorm_after."}};
    // Meta's spellings of SwiGLU in DINOv2, and of LayerScale in DeiT III.
    static const TextPairs timm = {
        {".mlp.w12.", ".mlp.fc1."}, {".mlp.w3.", ".mlp.fc2."}, {".gamma_1", ".ls1.gamma"}, {".gamma_2", ".ls2.gamma"}};
    static const TextPairs torchvision = {{"^class_token", "^cls_token"},
                                          {"^conv_proj.", "^patch_embed.proj."},
                                          {"^encoder.pos_embedding", "^pos_embed"},
                                          {"^encoder.layers.encoder_layer_", "^blocks."},
                                          {"^encoder.ln.", "^norm."},
                                          {"^heads.pre_logits.", "^pre_logits.fc."},
                                          {".ln_1.", ".norm1."},
                                          {".ln_2.", ".norm2."},
                                          {".self_attention.in_proj_", ".attn.qkv."},
                                          {".self_attention.out_proj.", ".attn.proj."},
                                          {".mlp.0.", ".mlp.fc1."},
                                          {".mlp.3.", ".mlp.fc2."},
                                          {".mlp.linear_1.", ".mlp.fc1."},
                                          {".mlp.linear_2.", ".mlp.fc2."}};
    // Older versions wrap each half of a block in its norm, and that in its residual connection.
    static const TextPairs vitPytorch = {{".fn.", "."}};
    static const TextPairs tower = {
        {"^encoder.layers.", "^layers."},         {"^embeddings.class_embedding", "^embeddings.cls_token"},
        {"^head.probe", "^attn_pool.probe"},      {"^head.attention.", "^attn_pool.attention."},
        {"^head.layernorm.", "^attn_pool.norm."}, {"^head.mlp.", "^attn_pool.mlp."}};
    static const TextPairs dinov3 = {{"^model.layer.", "^layers."}, {"^layer.", "^layers."}};
    switch (layout) {
    case Layout::Tower: return respelt(std::move(name), tower);
    case Layout::Dinov3: return respelt(std::move(name), dinov3);
    case Layout::Transformers: return respelt(std::move(name), transformers);
    case Layout::Timm: return withoutBlockGroup(respelt(std::move(name), timm));
    case Layout::Torchvision: return respelt(std::move(name), torchvision);
    case Layout::Swin: return standardSwinName(std::move(name));
    case Layout::ResNet: return standardResNetName(std::move(name));
    case Layout::VitPytorch: break;
    }
    return respelt(std::move(name), vitPytorch);
}

bool isBackboneName(const std::string& name, Layout layout)
{
    static const std::set<std::string> transformers = {"embeddings", "layers", "encoder", "layernorm", "pooler"};
    static const std::set<std::string> timm = {"patch_embed", "norm_pre",   "blocks",   "norm",
                                               "fc_norm",     "pre_logits", "attn_pool"};
    static const std::set<std::string> tower = {"embeddings", "pre_layrnorm", "layers", "post_layernorm", "attn_pool"};
    static const std::set<std::string> dinov3 = {"embeddings", "layers", "norm"};
    static const std::set<std::string> vitPytorch = {"to_patch_embedding", "transformer"};
    static const std::set<std::string> swin = {"patch_embed", "layers", "norm", "features", "embeddings", "encoder"};
    static const std::set<std::string> resNet = {"conv1",  "bn1",    "maxpool", "layer1", "layer2",
                                                 "layer3", "layer4", "layer5",  "encoder"};
    const std::string first = name.substr(0, name.find('.'));
    // Any kind of token or position takes part in attention, so one that no reader knows must not be left out.
    if (first.ends_with("token") || first.ends_with("tokens") || first.starts_with("pos_emb") ||
        mentions(first, "prompt"))
        return !mentions(first, "decode");
    return (layout == Layout::Transformers ? transformers
            : layout == Layout::VitPytorch ? vitPytorch
            : layout == Layout::Tower      ? tower
            : layout == Layout::Swin       ? swin
            : layout == Layout::ResNet     ? resNet
            : layout == Layout::Dinov3     ? dinov3
                                           : timm)
        .contains(first);
}

void refuseOtherBlocks(const std::string& name, const std::filesystem::path& file)
{
    static const TextPairs marks = {{".attn.cpb_mlp.", "Swin V2"},
                                    {".attn.meta_mlp.", "Swin V2"},
                                    {".continuous_position_bias_mlp.", "Swin V2"},
                                    {"relative_position", "a model with relative positions, such as BEiT"},
                                    {"rel_pos", "a model with relative positions, such as SAM or MViT"},
                                    {".attn.q_bias", "BEiT, EVA or Swin V2"},
                                    {".lambda_1", "BEiT"},
                                    {"storage_tokens", "DINOv3 in Meta's own layout"},
                                    {"rope_embed", "DINOv3 in Meta's own layout"},
                                    {"rope.", "a model with rotary positions"},
                                    {".attns.", "a ViT with parallel blocks"},
                                    {".in_norm.", "a ViT with parallel blocks"},
                                    {".attn.lambda_k1", "a ViT with differential attention"},
                                    {".gating_param", "ConViT"},
                                    {"blocks_token_only", "CaiT"},
                                    {"cls_transformer", "CaiT"},
                                    {"detection_tokens", "YOLOS"},
                                    {".reattn_", "DeepViT"},
                                    {".attn.q_norm", "a ViT with norms on its queries and keys"},
                                    {"patch_embed.backbone.layer1", "a hybrid on a ResNet with BatchNorm"}};
    if (mentions(name, ".lora_A") || mentions(name, ".base_layer.")) {
        refuseCheckpoint(file, "The file holds LoRA matrices that are not merged, and does not say how to scale them.",
                         "Save the adapter with save_pretrained(), or the model after merge_and_unload().");
    }
    if (!mentions(name, "decode"))
        refuseIfMarked(name, marks, file);
}

void refuseOtherModel(const StoredTensors& tensors, const std::filesystem::path& file)
{
    // The first mark that any tensor has decides, since the later ones occur in parts of many models.
    static const TextPairs marks = {
        {"patch_embedding.patch_embeddings", "MONAI's ViT"},
        {"swinViT.", "MONAI's Swin UNETR"},
        {"visual.layer1.", "a CLIP whose image tower is a ResNet"},
        {"conv_proj.conv_bn_relu", "torchvision's ViT with a convolutional stem"},
        {"to_patch_tokens", "vit-pytorch's ViT for small datasets"},
        {"patch_to_embedding", "an early vit-pytorch, whose versions scale attention differently"},
        {"layer1.0.conv1", "a variant of ResNet"},
        {"features.0.", "a convolutional network"},
        {"word_embeddings", "a text model"}};
    // torchvision's Swin keeps its blocks under the name that its convolutional networks use.
    for (const auto& [name, tensor] : tensors) {
        if (mentions(name, "features.") && mentions(name, ".attn."))
            refuseOtherBlocks(name, file);
    }
    for (const auto& mark : marks) {
        for (const auto& [name, tensor] : tensors)
            refuseIfMarked(name, {mark}, file);
    }
    for (const auto& [name, tensor] : tensors)
        refuseOtherBlocks(name, file);
    if (std::ranges::all_of(tensors, [](const auto& entry) { return mentions(entry.first, "text_"); }) &&
        !tensors.empty())
        refuseCheckpoint(file, "These are the weights of a text encoder without its image tower.", useSupportedLayout);
    refuseCheckpoint(file,
                     "The tensors are not named as in a supported Vision Transformer" +
                         (tensors.empty() ? "" : ": the first is " + inQuotes(tensors.begin()->first)) + ".",
                     useSupportedLayout);
}

} // namespace vitrine
