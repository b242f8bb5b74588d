#include "core/checkpoint/families/TimmStem.h"

#include "core/checkpoint/families/Family.h"

namespace vitrine {
namespace {

/// Advances `channels` to the convolution's outputs.
Convolution readConvolution(Weights& weights, const std::string& name, const std::string& norm, int& channels, int side,
                            int stride)
{
    const int outputs = weights.dimension(name + ".weight", 4, 0);
    if (outputs % Convolution::groups != 0)
        weights.refuse(name + ".weight", "has channels that GroupNorm cannot split into 32 groups");
    const Matrix kernel = weights.matrix(name + ".weight", {outputs, channels, side, side}, channels * side * side);
    const ChannelNorm groupNorm{weights.vector(norm + ".weight", outputs), weights.vector(norm + ".bias", outputs)};
    channels = outputs;
    return weights.isReading() ? Convolution(kernel, side, stride, groupNorm) : Convolution();
}

ResidualBlock readBottleneck(Weights& weights, const std::string& at, int& channels, int stride, bool opensStage)
{
    ResidualBlock block;
    int shortcutChannels = channels;
    if (opensStage)
        block.shortcut =
            readConvolution(weights, at + "downsample.conv", at + "downsample.norm", shortcutChannels, 1, stride);
    block.branch.push_back(readConvolution(weights, at + "conv1", at + "norm1", channels, 1, 1));
    block.branch.push_back(readConvolution(weights, at + "conv2", at + "norm2", channels, 3, stride));
    block.branch.push_back(readConvolution(weights, at + "conv3", at + "norm3", channels, 1, 1));
    if (channels != shortcutChannels)
        weights.refuse(at + "conv3.weight", "does not have its shortcut's channels");
    return block;
}

} // namespace

TimmStem readTimmStem(Weights& weights)
{
    constexpr int mostStages = 4;
    const std::string backbone = "patch_embed.backbone.";
    const std::string root = weights.hasPrefix(backbone + "stem.") ? backbone + "stem." : backbone;
    const int inputs = inputChannels(weights, root + "conv");
    int channels = inputs;
    Convolution first = readConvolution(weights, root + "conv", root + "norm", channels, 7, 2);
    int totalStride = 4; // the first convolution and its pooling
    std::vector<ResidualBlock> blocks;
    for (int stage = 0; stage < mostStages; ++stage) {
        for (int index = 0;; ++index) {
            const std::string at =
                backbone + "stages." + std::to_string(stage) + ".blocks." + std::to_string(index) + ".";
            if (!weights.hasPrefix(at))
                break;
            const int stride = stage > 0 && index == 0 ? 2 : 1;
            blocks.push_back(readBottleneck(weights, at, channels, stride, index == 0));
            totalStride *= stride;
        }
    }
    return {std::make_shared<Stem>(std::move(first), std::move(blocks), totalStride), inputs, channels};
}

} // namespace vitrine
