#include "core/checkpoint/families/Family.h"

#include "core/checkpoint/formats/CheckpointFile.h"

namespace vitrine {
namespace {

constexpr const char* useFlatPhotoModel = "Use a model for RGB or grey photos, with square patches.";

/// Two heads, on the class and the distillation token, whose logits are averaged.
void readDistilledHead(Weights& weights, Model& model)
{
    const ModelShape& shape = model.shape;
    const Matrix first = weights.matrix("head.weight", {shape.classes, shape.width}, shape.width);
    const Matrix second = weights.matrix("head_dist.weight", {shape.classes, shape.width}, shape.width);
    const Vector firstBias = weights.vector("head.bias", shape.classes);
    const Vector secondBias = weights.vector("head_dist.bias", shape.classes);
    model.readout.pooling = Pooling::ClassAndDistillation;
    if (weights.isReading()) {
        // The mean of two heads is one head on both tokens: [W1 W2] / 2.
        Matrix joined(shape.classes, 2 * shape.width);
        joined.leftCols(shape.width) = first / 2;
        joined.rightCols(shape.width) = second / 2;
        model.readout.head = Linear(joined, Vector((firstBias + secondBias) / 2));
    }
}

} // namespace

Model readFamily(Weights& weights, const CheckpointSource& source)
{
    if (source.layout == Layout::Transformers)
        return readTransformers(weights, source);
    return source.layout == Layout::VitPytorch ? readVitPytorch(weights, source) : readTimm(weights, source);
}

void refuseArchitecture(const Config& config, const std::string& architecture)
{
    const bool isText = config["vocab_size"] && !config["vision_config"] && !config["patch_size"];
    refuseCheckpoint(config.file(),
                     "The architecture " + inQuotes(architecture) +
                         (isText ? " is a text model, not a Vision Transformer." : " is not supported."),
                     "Use ViT, DINO, DeiT or DINOv2 from transformers, or ViT (plain, pooled, CLIP-trained, with "
                     "registers or a ResNet hybrid), DeiT or DeiT III from timm.");
}

Activation activationNamed(const Config& name, Activation fallback)
{
    static const std::map<std::string, Activation> activations = {
        {"gelu", Activation::Gelu},
        {"gelu_python", Activation::Gelu},
        {"gelu_new", Activation::GeluTanh},
        {"gelu_fast", Activation::GeluTanh},
        {"gelu_accurate", Activation::GeluTanh},
        {"gelu_pytorch_tanh", Activation::GeluTanh},
        {"gelu_tanh", Activation::GeluTanh},
        {"quick_gelu", Activation::QuickGelu},
        {"silu", Activation::Silu},
        {"swish", Activation::Silu},
        {"relu", Activation::Relu},
    };
    if (!name)
        return fallback;
    const auto found = activations.find(name.text());
    if (found == activations.end()) {
        refuseCheckpoint(name.file(), "The activation " + inQuotes(name.text()) + " is not supported.",
                         "Use a model with GELU (exact, tanh or quick), SiLU or ReLU.");
    }
    return found->second;
}

int inputChannels(const Weights& weights, const std::string& name)
{
    if (const std::size_t rank = weights.shape(name + ".weight").size(); rank == 3 || rank == 5) {
        refuseCheckpoint(weights.file(),
                         rank == 5 ? "The model reads 3-D volumes or video." : "The model reads 1-D signals.",
                         useFlatPhotoModel);
    }
    const int channels = weights.dimension(name + ".weight", 4, 1);
    if (channels != 1 && channels != 3)
        refuseCheckpoint(weights.file(), "The model reads " + std::to_string(channels) + "-channel images.",
                         useFlatPhotoModel);
    return channels;
}

void readPatchProjection(Weights& weights, const std::string& name, bool hasBias, Model& model)
{
    ModelShape& shape = model.shape;
    shape.channels = inputChannels(weights, name);
    shape.width = weights.dimension(name + ".weight", 4, 0);
    shape.patchSize = weights.dimension(name + ".weight", 4, 2);
    if (const int across = weights.dimension(name + ".weight", 4, 3); across != shape.patchSize) {
        refuseCheckpoint(weights.file(),
                         "The model's patches are oblong, not square: " + std::to_string(across) + "x" +
                             std::to_string(shape.patchSize) + ".",
                         useFlatPhotoModel);
    }
    Linear& projection = model.embedding.projection;
    projection = weights.linear({name}, {shape.width, shape.channels, shape.patchSize, shape.patchSize}, hasBias);
    // A grey input has three equal planes, each of which gets a third of the filter.
    if (shape.channels == 1 && weights.isReading())
        projection = Linear(Matrix(projection.weight().replicate(1, 3) / 3), projection.bias());
}

void readTokens(Weights& weights, const TokenNames& names, Model& model)
{
    const int width = model.shape.width;
    const PrefixTokens prefix = model.shape.prefix;
    Embedding& embedding = model.embedding;

    const auto readRows = [&](const std::string& name, int count) {
        return weights.matrix(name, names.hasBatchAxis ? Dimensions{1, count, width} : Dimensions{count, width}, width);
    };
    const auto append = [&](const std::string& name, int count) {
        if (count == 0)
            return;
        const Matrix tokens = readRows(name, count);
        if (weights.isReading()) {
            embedding.prefixTokens.conservativeResize(embedding.prefixTokens.rows() + count, width);
            embedding.prefixTokens.bottomRows(count) = tokens;
        }
    };
    embedding.prefixTokens.resize(0, width);
    append(names.classToken, int(prefix.classToken));
    append(names.distillation, int(prefix.distillation));
    append(names.registers, prefix.registers);

    int positioned = names.positioned == PositionedTokens::Patches ? 0 : prefix.count();
    if (names.positioned == PositionedTokens::AllButRegisters)
        positioned -= prefix.registers;
    const int patches = embedding.trainedGrid.count();
    const Matrix table = readRows(names.positions, positioned + patches);
    if (weights.isReading()) {
        embedding.prefixPositions = Matrix::Zero(prefix.count(), width);
        embedding.prefixPositions.topRows(positioned) = table.topRows(positioned);
        embedding.patchPositions = table.bottomRows(patches);
    }
    model.shape.parameters.embedding += weights.takeParameterCount();
}

void readBlocks(Weights& weights, const BlockNames& names, float epsilon, Model& model)
{
    ModelShape& shape = model.shape;
    const int width = shape.width;
    for (int layer = 0; layer < shape.layers; ++layer) {
        const std::string at = names.blocks + std::to_string(layer) + ".";
        Block& block = model.blocks.emplace_back();

        block.attentionNorm = weights.norm(at + names.attentionNorm, width, epsilon);
        block.mlpNorm = weights.norm(at + names.mlpNorm, width, epsilon);
        if (!names.attentionScale.empty()) {
            block.attentionScale = weights.vector(at + names.attentionScale, width);
            block.mlpScale = weights.vector(at + names.mlpScale, width);
        }
        shape.parameters.norms += weights.takeParameterCount();

        std::vector<std::string> qkv = names.qkv;
        for (std::string& name : qkv)
            name.insert(0, at);
        block.qkv = weights.linear(qkv, {3 * shape.attentionWidth() / std::ssize(qkv), width}, names.qkvBias);
        if (!names.projection.empty())
            block.projection =
                weights.linear({at + names.projection}, {width, shape.attentionWidth()}, names.otherBiases);
        else if (weights.isReading())
            block.projection = Linear(Matrix(Matrix::Identity(width, width)), Vector());
        shape.parameters.attention += weights.takeParameterCount();

        const int widened = shape.gatedMlp ? 2 * shape.mlpSize : shape.mlpSize;
        block.widen = weights.linear({at + names.widen}, {widened, width}, names.otherBiases);
        block.narrow = weights.linear({at + names.narrow}, {width, shape.mlpSize}, names.otherBiases);
        shape.parameters.mlp += weights.takeParameterCount();
    }
}

void readHead(Weights& weights, Model& model)
{
    if (!weights.has("head.weight"))
        return weights.ignore("pre_logits.");
    ModelShape& shape = model.shape;
    Readout& readout = model.readout;
    if (weights.has("head_norm.weight")) {
        readout.pooledNorm = weights.norm("head_norm", shape.width, 1e-5F); // PyTorch's default
        shape.parameters.norms += weights.takeParameterCount();
    }
    shape.classes = weights.dimension("head.weight", 2, 0);
    int features = weights.dimension("head.weight", 2, 1);
    if (weights.hasPrefix("pre_logits.")) { // The paper's head for pre-training has a hidden layer.
        readout.hidden = weights.linear({"pre_logits.fc"}, {features, shape.width});
    } else if (features == 2 * shape.width && readout.pooling == Pooling::ClassToken && !readout.pooledNorm) {
        readout.pooling = Pooling::ClassAndMean;
    } else {
        features = shape.width;
    }
    if (shape.prefix.distillation && weights.has("head_dist.weight") && !readout.hidden && !readout.pooledNorm)
        readDistilledHead(weights, model);
    else
        readout.head = weights.linear({"head"}, {shape.classes, features}, weights.has("head.bias"));
    shape.parameters.head += weights.takeParameterCount();
}

} // namespace vitrine
