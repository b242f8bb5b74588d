#include "core/checkpoint/families/Family.h"

#include "core/checkpoint/formats/CheckpointFile.h"

namespace vitrine {
namespace {

constexpr const char* useFlatPhotoModel = "Use a model for RGB or grey photos, with square patches.";

/// `at` is what comes before the names of this block.
Linear readQkv(Weights& weights, const BlockNames& names, const std::string& at, const ModelShape& shape)
{
    const auto inBlock = [&](std::vector<std::string> list) {
        for (std::string& name : list)
            name.insert(0, name.empty() ? "" : at);
        return list;
    };
    const Dimensions each{3 * shape.attentionWidth() / std::ssize(names.qkv), shape.width};
    if (names.qkvBiases.empty())
        return weights.linear(inBlock(names.qkv), each, names.qkvBias);
    if (names.qkv.size() == names.qkvBiases.size())
        return weights.linear(inBlock(names.qkv), each, inBlock(names.qkvBiases));

    // One layer, whose bias is stored in parts.
    const Linear unbiased = weights.linear(inBlock(names.qkv), each, false);
    Vector bias = Vector::Zero(3 * shape.attentionWidth());
    int start = 0;
    for (const std::string& name : inBlock(names.qkvBiases)) {
        if (const Vector part = name.empty() ? Vector() : weights.vector(name, shape.attentionWidth()); part.size() > 0)
            bias.segment(start, part.size()) = part;
        start += shape.attentionWidth();
    }
    return weights.isReading() ? Linear(unbiased.weight(), bias) : Linear();
}

/// Reads a block's projection or one of its MLP's layers.
Linear readLayer(Weights& weights, const BlockNames& names, const std::string& at, Part part, const ModelShape& shape)
{
    const std::string name = at + names.parts.at(part);
    if (part == Part::Projection)
        return weights.linear({name}, {shape.width, shape.attentionWidth()},
                              names.projectionBias.value_or(names.otherBiases));
    if (part == Part::Narrow)
        return weights.linear({name}, {shape.width, shape.mlpSize}, names.otherBiases);
    return names.gate.empty()
               ? weights.linear({name}, {shape.widenedSize(), shape.width}, names.otherBiases)
               : weights.linear({at + names.gate, name}, {shape.mlpSize, shape.width}, names.otherBiases);
}

} // namespace

void giveFamilyTraits(ModelShape& shape)
{
    const std::string& family = shape.family;
    shape.isSelfDistilled = family == "DINOv2" || family == "DINOv3";
    shape.isFineTunable = family == "ViT" || family == "DeiT" || family == "DeiT III" || family == "DINOv2";
    shape.readsTextCausally = family == "CLIP";
    shape.judgesWordsSingly = family.starts_with("SigLIP");
    shape.tokenizer = family == "CLIP"       ? TokenizerKind::BytePairs
                      : family == "SigLIP 2" ? TokenizerKind::Gemma
                                             : TokenizerKind::SentencePieces;
}

Model readFamily(Weights& weights, const CheckpointSource& source)
{
    switch (source.layout) {
    case Layout::Transformers: return readTransformers(weights, source);
    case Layout::Tower: return readTower(weights, source);
    case Layout::Dinov3: return readDinov3(weights, source);
    case Layout::VitPytorch: return readVitPytorch(weights, source);
    case Layout::Swin: return readSwin(weights, source);
    case Layout::ResNet: return readResNet(weights, source);
    case Layout::Timm:
    case Layout::Torchvision: break;
    }
    return readTimm(weights, source);
}

void refuseArchitecture(const Config& config, const std::string& architecture)
{
    const bool isText = config["vocab_size"] && !config["vision_config"] && !config["patch_size"];
    refuseCheckpoint(
        config.file(),
        "The architecture " + inQuotes(architecture) +
            (architecture.starts_with("swinv2")
                 ? " is Swin V2, whose attention and norms differ from Swin's, and is not supported."
             : isText ? " is a text model, not a Vision Transformer."
                      : " is not supported."),
        "Use ViT, DeiT, DINO, DINOv2, DINOv3, MAE, MSN, CLIP or fixed-resolution SigLIP from "
        "transformers, or ViT (plain, pooled, CLIP- or SigLIP-trained, with "
        "registers or a ResNet hybrid), DeiT, DeiT III or DINOv3 from timm, or Swin or ResNet from either.");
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
        if (count == 1 && !names.hasBatchAxis && weights.shape(name).size() == 1) // CLIP's class token
            return weights.matrix(name, {width}, width);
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
    const int patches = names.positions.empty() ? 0 : embedding.trainedGrid.count();
    const Matrix table = patches == 0 ? Matrix(0, width) : readRows(names.positions, positioned + patches);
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
    const auto has = [&](Part part) { return names.parts.contains(part) && !names.parts.at(part).empty(); };
    shape.hasLayerScale = has(Part::AttentionScale);
    for (int layer = 0; layer < shape.layers; ++layer) {
        const std::string at = names.blocks + std::to_string(layer) + ".";
        const auto readNorm = [&](Part part, LayerNorm& norm) {
            norm = weights.norm(at + names.parts.at(part), shape.width, epsilon);
            shape.parameters.norms += weights.takeParameterCount();
        };
        const auto readScale = [&](Part part, Vector& scale) {
            if (shape.hasLayerScale)
                scale = weights.vector(at + names.parts.at(part), shape.width);
            shape.parameters.norms += weights.takeParameterCount();
        };
        const auto readLinear = [&](Part part, Linear& linear) {
            if (part == Part::Qkv)
                linear = readQkv(weights, names, at, shape);
            else if (has(part))
                linear = readLayer(weights, names, at, part, shape);
            else if (weights.isReading()) // vit-pytorch has no projection after a single head.
                linear = Linear(Matrix(Matrix::Identity(shape.width, shape.width)), Vector());
            (part < Part::MlpNorm ? shape.parameters.attention : shape.parameters.mlp) += weights.takeParameterCount();
        };
        forEachInBlock(model.blocks.emplace_back(), Overloaded{readNorm, readScale, readLinear});
    }
}

void makeRotary(const Weights& weights, double base, Model& model)
{
    if (model.shape.headWidth() % 4 != 0) {
        refuseCheckpoint(weights.file(),
                         "Rotary positions need heads whose width is a multiple of 4, and these have " +
                             std::to_string(model.shape.headWidth()) + " channels.",
                         "Check the number of attention heads.");
    }
    model.shape.isRotary = true;
    model.rotaryBase = float(base);
}

void readAttentionPool(Weights& weights, float epsilon, Model& model)
{
    ModelShape& shape = model.shape;
    const int width = shape.width;
    const bool isTimms = weights.has("attn_pool.latent");
    AttentionPool pool{.heads = shape.heads, .activation = model.activation};

    // The layers of q, k and v, one below the other.
    const auto stacked = [&](const std::string& prefix, int layers) {
        return std::pair(weights.matrix(prefix + "weight", {std::int64_t(layers) * width, width}, width),
                         weights.vector(prefix + "bias", layers * width));
    };
    const Matrix probe = weights.matrix(isTimms ? "attn_pool.latent" : "attn_pool.probe", {1, 1, width}, width);
    const auto first = isTimms ? stacked("attn_pool.q.", 1) : stacked("attn_pool.attention.in_proj_", 3);
    const auto last = isTimms ? stacked("attn_pool.kv.", 2) : first;
    if (weights.isReading()) {
        const auto layer = [&](const std::pair<Matrix, Vector>& layers, Eigen::Index row) {
            return Linear(layers.first.middleRows(row, width), layers.second.segment(row, width));
        };
        pool.query = layer(first, 0).apply(probe);
        pool.keys = layer(last, last.first.rows() - 2 * Eigen::Index(width));
        pool.values = layer(last, last.first.rows() - width);
    }
    pool.projection = weights.linear({isTimms ? "attn_pool.proj" : "attn_pool.attention.out_proj"}, {width, width});
    shape.parameters.attention += weights.takeParameterCount();
    pool.mlpNorm = weights.norm("attn_pool.norm", width, epsilon);
    shape.parameters.norms += weights.takeParameterCount();
    const int mlpSize = weights.dimension("attn_pool.mlp.fc2.weight", 2, 1);
    pool.widen = weights.linear({"attn_pool.mlp.fc1"}, {mlpSize, width});
    pool.narrow = weights.linear({"attn_pool.mlp.fc2"}, {width, mlpSize});
    shape.parameters.mlp += weights.takeParameterCount();

    model.readout.pooling = Pooling::Attention;
    model.readout.attentionPool = std::move(pool);
    shape.prefix.poolingQuery = shape.readsMean = true;
}

} // namespace vitrine
