#include "core/checkpoint/tensors/OtherLayouts.h"

#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/tensors/Layout.h"

#include <algorithm>

namespace vitrine {
namespace {

/// Returns the tensor with its axes in this order.
StoredTensor permuted(StoredTensor tensor, const std::vector<int>& order)
{
    if (tensor.shape.size() != order.size())
        return tensor; // The reader refuses its shape.
    const Dimensions shape = tensor.shape;
    Dimensions strides = tensor.strides;
    if (strides.empty()) {
        strides.assign(shape.size(), 1);
        for (std::size_t axis = shape.size() - 1; axis > 0; --axis)
            strides[axis - 1] = strides[axis] * shape[axis];
    }
    tensor.strides.resize(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        tensor.shape[axis] = shape[order[axis]];
        tensor.strides[axis] = strides[order[axis]];
    }
    return tensor;
}

/// The first `axes` axes become one, and so do the others, if there are any.
StoredTensor flattened(StoredTensor tensor, std::size_t axes)
{
    if (!tensor.strides.empty() || tensor.shape.size() < axes || tensor.count() == 0)
        return tensor;
    const std::int64_t first =
        elementCount(Dimensions(tensor.shape.begin(), tensor.shape.begin() + std::ptrdiff_t(axes))).value_or(1);
    tensor.shape = tensor.shape.size() == axes ? Dimensions{first} : Dimensions{first, tensor.count() / first};
    return tensor;
}

/// The ResNet's "block2/unit3/" is timm's "stages.1.blocks.2.".
std::string withStageNumbers(const std::string& name)
{
    const std::size_t unit = name.find("/unit");
    if (!name.starts_with("block") || unit != 6 || name.size() < 14)
        return name;
    const std::size_t end = std::min(name.find('/', unit + 1), name.size());
    const long number = std::strtol(name.substr(unit + 5, 2).c_str(), nullptr, 10);
    return "patch_embed.backbone.stages." + std::to_string(name[5] - '1') + ".blocks." + std::to_string(number - 1) +
           name.substr(end);
}

/// Flax keeps a kernel as [inputs, outputs], with the heads on an axis of their own.
StoredTensors fromGoogle(const StoredTensors& tensors, const std::string& root)
{
    const bool hasStages = tensors.contains(root + "block1/unit1/conv1/kernel");
    const std::string stem = hasStages ? "^patch_embed.backbone.stem." : "^patch_embed.backbone.";
    const std::string stemConvolution = stem + "conv.";
    const std::string stemNorm = stem + "norm.";
    // The first names are those of the ViT paper's code, and the others those of big_vision.
    const TextPairs names = {{"/", "."},
                             {"^embedding.", "^patch_embed.proj."},
                             {"^Transformer.posembed_input.pos_embedding", "^pos_embed"},
                             {"^Transformer.encoder_norm.", "^norm."},
                             {"^Transformer.encoderblock_", "^blocks."},
                             {"^pre_logits.kernel", "^pre_logits.fc.kernel"},
                             {"^pre_logits.bias", "^pre_logits.fc.bias"},
                             {".LayerNorm_0.", ".norm1."},
                             {".MultiHeadDotProductAttention_1.", ".attn."},
                             {".LayerNorm_2.", ".norm2."},
                             {".MlpBlock_3.", ".mlp."},
                             {".attn.out.", ".attn.proj."},
                             {".Dense_0.", ".fc1."},
                             {".Dense_1.", ".fc2."},
                             {"^conv_root.", stemConvolution},
                             {"^gn_root.", stemNorm},
                             {".conv_proj.", ".downsample.conv."},
                             {".gn_proj.", ".downsample.norm."},
                             {".gn", ".norm"},
                             {"^pos_embedding", "^pos_embed"},
                             {".MultiHeadDotProductAttention_0.out.", ".attn.proj."},
                             {".MultiHeadDotProductAttention_0.", ".attn."},
                             {".LayerNorm_1.", ".norm2."},
                             {".MlpBlock_0.", ".mlp."},
                             {"^MAPHead_0.", "^blocks.pooling_head."},
                             {".kernel", ".weight"},
                             {".scale", ".weight"}};
    StoredTensors renamed;
    for (auto [stored, tensor] : tensors) {
        if (!stored.starts_with(root))
            continue;
        const std::string own = stored.substr(root.size());
        const std::string name = own == "cls" ? "cls_token" : respelt(withStageNumbers(own), names);
        if (own.ends_with("/kernel") && tensor.shape.size() == 4)
            tensor = permuted(tensor, {3, 2, 0, 1});
        else if (own.ends_with("/kernel"))
            tensor = permuted(flattened(tensor, own.ends_with("/out/kernel") ? 2 : 1), {1, 0});
        else if (own.ends_with("/bias") || own.ends_with("/scale"))
            tensor = flattened(tensor, tensor.shape.size());
        renamed.emplace(name, std::move(tensor));
    }
    return renamed;
}

StoredTensors fromJeonsworld(const StoredTensors& tensors)
{
    static const TextPairs names = {{"transformer.embeddings.patch_embeddings.", "patch_embed.proj."},
                                    {"transformer.embeddings.position_embeddings", "pos_embed"},
                                    {"transformer.embeddings.cls_token", "cls_token"},
                                    {"transformer.encoder.encoder_norm.", "norm."},
                                    {"transformer.encoder.layer.", "blocks."},
                                    {".attention_norm.", ".norm1."},
                                    {".attn.out.", ".attn.proj."},
                                    {".ffn_norm.", ".norm2."},
                                    {".ffn.", ".mlp."}};
    StoredTensors renamed;
    for (const auto& [name, tensor] : tensors) {
        if (mentions(name, ".hybrid_model.")) {
            refuseCheckpoint(tensor.file,
                             "These are the weights of jeonsworld's ResNet hybrid, which is not supported.",
                             "Use the .npz file that it started from, or timm's hybrid.");
        }
        renamed.emplace(respelt(name, names), tensor);
    }
    return renamed;
}

/// The name in transformers' CLIPModel, for one below the root of OpenCLIP's.
std::string nameFromOpenClip(const std::string& own)
{
    static const TextPairs blocks = {{"^transformer.resblocks.", "^encoder.layers."},
                                     {"^positional_embedding", "^embeddings.position_embedding.weight"},
                                     {".ln_1.", ".layer_norm1."},
                                     {".attn.in_proj_", ".self_attn.qkv."},
                                     {".attn.out_proj.", ".self_attn.out_proj."},
                                     {".ln_2.", ".layer_norm2."},
                                     {".mlp.c_fc.", ".mlp.fc1."},
                                     {".mlp.c_proj.", ".mlp.fc2."},
                                     {"^conv1.", "^embeddings.patch_embedding."},
                                     {"^class_embedding", "^embeddings.class_embedding"},
                                     {"^ln_pre.", "^pre_layrnorm."},
                                     {"^ln_post.", "^post_layernorm."},
                                     {"^token_embedding.", "^embeddings.token_embedding."},
                                     {"^ln_final.", "^final_layer_norm."}};
    if (own == "visual.proj")
        return "visual_projection.weight";
    const bool isVisual = own.starts_with("visual.");
    const std::string part = own.substr(isVisual || own.starts_with("text.") ? own.find('.') + 1 : 0);
    if (part == "text_projection")
        return "text_projection.weight";
    const std::string name = respelt(part, blocks);
    // Among the embeddings, a part of the image tower that no reader knows is refused and not left out.
    if (isVisual)
        return (name == part ? "vision_model.embeddings." : "vision_model.") + name;
    return name == part ? own : "text_model." + name;
}

StoredTensors fromOpenClip(const StoredTensors& tensors, const std::vector<std::string>& roots)
{
    StoredTensors renamed;
    for (const auto& entry : tensors) {
        const std::string& name = entry.first;
        const auto root = std::ranges::find_if(roots, [&](const std::string& each) { return name.starts_with(each); });
        if (root == roots.end()) {
            renamed.insert(entry);
            continue;
        }
        const std::string known = nameFromOpenClip(name.substr(root->size()));
        renamed.emplace(*root + known,
                        known.ends_with("_projection.weight") ? permuted(entry.second, {1, 0}) : entry.second);
    }
    return renamed;
}

/// What stands before `mark` in each name that ends with it.
std::vector<std::string> rootsOf(const StoredTensors& tensors, std::string_view mark)
{
    std::vector<std::string> roots;
    for (const auto& [name, tensor] : tensors) {
        if (name.ends_with(mark))
            roots.push_back(name.substr(0, name.size() - mark.size()));
    }
    return roots;
}

} // namespace

Origin renameToKnownLayout(WeightFile& file)
{
    StoredTensors& tensors = file.tensors;
    if (const auto roots = rootsOf(tensors, "embedding/kernel"); roots.size() == 1) {
        for (const auto& [name, tensor] : tensors) {
            if (name.starts_with(roots.front()) && name.ends_with("/query/kernel") && tensor.shape.size() == 3)
                file.modules["blocks.0.attn."].heads = int(std::min<std::int64_t>(tensor.shape[1], 4096));
        }
        tensors = fromGoogle(tensors, roots.front());
        return Origin::Google;
    }
    if (!rootsOf(tensors, "transformer.encoder.encoder_norm.weight").empty()) {
        tensors = fromJeonsworld(tensors);
        return Origin::Jeonsworld;
    }
    if (const auto roots = rootsOf(tensors, "visual.class_embedding"); !roots.empty()) {
        const bool isOpenAis = tensors.contains(roots.front() + "input_resolution");
        tensors = fromOpenClip(tensors, roots);
        return isOpenAis ? Origin::OpenAi : Origin::OpenClip;
    }
    return Origin::Known;
}

} // namespace vitrine
