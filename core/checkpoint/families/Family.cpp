#include "core/checkpoint/families/Family.h"

#include "core/checkpoint/formats/CheckpointFile.h"

namespace vitrine {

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

void readTokens(Weights& weights, const TokenNames& names, Model& model)
{
    const int width = model.shape.width;
    const PrefixTokens prefix = model.shape.prefix;
    Embedding& embedding = model.embedding;

    const auto append = [&](const std::string& name, int count) {
        if (count == 0)
            return;
        const Matrix tokens = weights.matrix(name, {1, count, width}, width);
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
    const Matrix table = weights.matrix(names.positions, {1, positioned + patches, width}, width);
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
        block.qkv = weights.linear(qkv, {3 * width / std::ssize(qkv), width}, names.qkvBias);
        block.projection = weights.linear({at + names.projection}, {width, width}, names.otherBiases);
        shape.parameters.attention += weights.takeParameterCount();

        const int widened = shape.gatedMlp ? 2 * shape.mlpSize : shape.mlpSize;
        block.widen = weights.linear({at + names.widen}, {widened, width}, names.otherBiases);
        block.narrow = weights.linear({at + names.narrow}, {width, shape.mlpSize}, names.otherBiases);
        shape.parameters.mlp += weights.takeParameterCount();
    }
}

void readHead(Weights& weights, const std::string& name, Model& model)
{
    if (!weights.hasPrefix(name + "."))
        return;
    ModelShape& shape = model.shape;
    const int features = model.readout.pooling == Pooling::ClassAndMean ? 2 * shape.width : shape.width;
    shape.classes = weights.dimension(name + ".weight", 2, 0);
    model.readout.head = weights.linear({name}, {shape.classes, features});
    shape.parameters.head += weights.takeParameterCount();
}

void readDistilledHead(Weights& weights, const std::string& classHead, const std::string& distillationHead,
                       Model& model)
{
    ModelShape& shape = model.shape;
    shape.classes = weights.dimension(classHead + ".weight", 2, 0);
    const Matrix first = weights.matrix(classHead + ".weight", {shape.classes, shape.width}, shape.width);
    const Matrix second = weights.matrix(distillationHead + ".weight", {shape.classes, shape.width}, shape.width);
    const Vector firstBias = weights.vector(classHead + ".bias", shape.classes);
    const Vector secondBias = weights.vector(distillationHead + ".bias", shape.classes);
    shape.parameters.head += weights.takeParameterCount();
    model.readout.pooling = Pooling::ClassAndDistillation;
    if (weights.isReading()) {
        // The mean of two heads is one head on both tokens: [W1 W2] / 2.
        Matrix joined(shape.classes, 2 * shape.width);
        joined.leftCols(shape.width) = first / 2;
        joined.rightCols(shape.width) = second / 2;
        model.readout.head = Linear(joined, Vector((firstBias + secondBias) / 2));
    }
}

} // namespace vitrine
