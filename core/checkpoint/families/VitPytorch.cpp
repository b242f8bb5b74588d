#include "core/checkpoint/families/Inference.h"
#include "core/checkpoint/formats/CheckpointFile.h"

#include <cmath>

// The ViT of the vit-pytorch package, which saves no config.

namespace vitrine {
namespace {

constexpr float torchEpsilon = 1e-5F;

/// Sets the channels and the patch's side from the number of values in a patch.
void inferPatch(const Weights& weights, int values, ModelShape& shape)
{
    for (const int channels : {3, 1}) {
        shape.channels = channels;
        shape.patchSize = int(std::sqrt(values / channels));
        if (channels * shape.patchSize * shape.patchSize == values)
            return;
    }
    refuseCheckpoint(weights.file(),
                     "A patch has " + std::to_string(values) +
                         " values: it is oblong, 3-D, or of neither one channel nor three.",
                     "Use a model for RGB or grey photos, with square patches.");
}

/// vit-pytorch flattens a patch by row, then column, then channel. A grey patch's one plane is repeated.
Matrix channelsFirst(const Matrix& values, int channels)
{
    const Eigen::Index area = values.cols() / channels;
    Matrix reordered(values.rows(), 3 * area);
    for (int channel = 0; channel < 3; ++channel) {
        for (Eigen::Index pixel = 0; pixel < area; ++pixel)
            reordered.col(channel * area + pixel) = values.col(pixel * channels + channel % channels);
    }
    return reordered;
}

void readLinearPatchEmbedding(Weights& weights, Model& model)
{
    ModelShape& shape = model.shape;
    Embedding& embedding = model.embedding;
    const bool hasNorms = weights.has("to_patch_embedding.2.weight");
    const std::string projection = hasNorms ? "to_patch_embedding.2" : "to_patch_embedding.1";
    shape.width = weights.dimension(projection + ".weight", 2, 0);
    const int values = weights.dimension(projection + ".weight", 2, 1);
    inferPatch(weights, values, shape);

    const Matrix weight = weights.matrix(projection + ".weight", {shape.width, values}, values);
    const Vector bias = weights.vector(projection + ".bias", shape.width);
    if (weights.isReading())
        embedding.projection =
            Linear(Matrix(channelsFirst(weight, shape.channels) * (float(shape.channels) / 3)), bias);
    shape.parameters.embedding += weights.takeParameterCount();
    if (!hasNorms)
        return;
    const LayerNorm norm = weights.norm("to_patch_embedding.1", values, torchEpsilon);
    if (weights.isReading())
        embedding.patchNorm = {channelsFirst(norm.gain, shape.channels), channelsFirst(norm.bias, shape.channels),
                               torchEpsilon};
    embedding.projectedNorm = weights.norm("to_patch_embedding.3", shape.width, torchEpsilon);
    shape.parameters.norms += weights.takeParameterCount();
}

void readVitPytorchBlocks(Weights& weights, const CheckpointSource& source, Model& model)
{
    ModelShape& shape = model.shape;
    const std::string first = "transformer.layers.0.";
    const bool hasOuterNorms = weights.has(first + "1.norm.weight"); // as in older versions
    const bool projects = weights.hasPrefix(first + "0.to_out.");
    const BlockNames names{.blocks = "transformer.layers.",
                           .qkv = {"0.to_qkv"},
                           .parts = {{Part::AttentionNorm, "0.norm"},
                                     {Part::Projection, projects ? "0.to_out.0" : ""},
                                     {Part::MlpNorm, hasOuterNorms ? "1.norm" : "1.net.0"},
                                     {Part::Widen, hasOuterNorms ? "1.net.0" : "1.net.1"},
                                     {Part::Narrow, hasOuterNorms ? "1.net.3" : "1.net.4"}},
                           .qkvBias = weights.has(first + "0.to_qkv.bias")};
    shape.layers = weights.countNumbered(names.blocks);
    shape.mlpSize = weights.dimension(first + names.parts.at(Part::Narrow) + ".weight", 2, 1);
    if (projects) {
        const int joined = weights.dimension(first + "0.to_out.0.weight", 2, 1);
        shape.joinedWidth = joined == shape.width ? 0 : joined;
    }
    // Only one head as wide as the model goes without the output projection.
    chooseHeads(source, projects ? 0 : 1, model);
    chooseActivation(source, Activation::Gelu, true, model);
    readBlocks(weights, names, torchEpsilon, model);
}

} // namespace

Model readVitPytorch(Weights& weights, const CheckpointSource& source)
{
    if (!weights.has("pos_embedding")) {
        refuseCheckpoint(source.file,
                         "These are the weights of vit-pytorch's SimpleViT, or of another model that saves no "
                         "positions, which is not supported.",
                         "Use its class ViT.");
    }
    Model model;
    ModelShape& shape = model.shape;
    shape.family = "ViT";
    readLinearPatchEmbedding(weights, model);

    // The versions that save no axis for the batch are those that have a class token only if they read it.
    const bool hasBatchAxis = weights.shape("pos_embedding").size() != 2;
    shape.prefix.classToken = weights.has("cls_token");
    const int rows = hasBatchAxis ? weights.dimension("pos_embedding", 3, 1) : weights.dimension("pos_embedding", 2, 0);
    chooseGrid(weights, source, "pos_embedding", rows, {shape.prefix.count()}, std::nullopt, model);
    readTokens(weights, {.classToken = "cls_token", .positions = "pos_embedding", .hasBatchAxis = hasBatchAxis}, model);
    readVitPytorchBlocks(weights, source, model);

    if (weights.hasPrefix("transformer.norm."))
        model.readout.tokenNorm = weights.norm("transformer.norm", shape.width, torchEpsilon);
    shape.parameters.norms += weights.takeParameterCount();
    shape.readsMean = !shape.prefix.classToken || source.notes.pooling == "avg";
    model.readout.pooling = shape.readsMean ? Pooling::Mean : Pooling::ClassToken;
    model.readout.firstPooledToken = shape.readsMean ? 0 : shape.prefix.count();
    readHead(weights, source, model, !hasBatchAxis || !shape.prefix.classToken || !source.notes.pooling.empty());
    chooseBareRecipe(source, model);
    return model;
}

} // namespace vitrine
