#include "core/training/NewModel.h"

#include "core/base/Error.h"
#include "core/learning/Fit.h"
#include "core/model/Forward.h"
#include "core/model/Model.h"
#include "core/model/Summations.h"
#include "core/training/Trainer.h"

#include <cmath>
#include <random>

namespace vitrine {
namespace {

[[noreturn]] void refuseToTrain(const std::string& subject, const std::string& kind)
{
    throw Error(Error::Code::Model, subject, kind + " cannot be fine-tuned here.",
                "Choose a ViT, DeiT or DINOv2 from transformers or timm, or teach this model a new head.");
}

void giveZeroHead(Model& model, std::vector<std::string> labels)
{
    const int classes = int(labels.size());
    const int features = model.readout.featureCount(model.shape.width);
    model.readout.hidden.reset();
    model.readout.head = Linear(Matrix::Zero(classes, features), Vector::Zero(classes));
    model.readout.labels = std::move(labels);
    model.shape.classes = classes;
    model.shape.scoring = Scoring::Softmax;
    model.shape.parameters.head = std::int64_t(classes) * (features + 1);
}

Pooling poolingForNewHead(const Model& base, Library library)
{
    if (library == Library::Transformers)
        return base.shape.hasLayerScale ? Pooling::ClassAndMean : Pooling::ClassToken;
    if (base.shape.prefix.distillation)
        return Pooling::ClassAndDistillation;
    return base.shape.readsMean ? base.readout.pooling : Pooling::ClassToken;
}

} // namespace

ModelShape smallVitShape(const SmallVit& sizes, Size inputSize, int classes)
{
    if (inputSize.width != inputSize.height || inputSize.width < sizes.grid || inputSize.width % sizes.grid != 0)
        throw Error(Error::Code::Usage, "Input size",
                    "The small ViT's input is a square whose side is a multiple of " + std::to_string(sizes.grid) + ".",
                    "Try " + std::to_string(std::max(1, inputSize.width / sizes.grid) * sizes.grid) + ".");
    eigen_assert(sizes.width % sizes.heads == 0);
    const int patch = inputSize.width / sizes.grid;
    const std::int64_t width = sizes.width;
    return {.family = "ViT",
            .layers = sizes.layers,
            .width = sizes.width,
            .mlpSize = sizes.mlpSize,
            .heads = sizes.heads,
            .patchSize = patch,
            .classes = classes,
            .inputSize = inputSize,
            .parameters = {.embedding = width * (3 * patch * patch + 3 + sizes.grid * sizes.grid),
                           .attention = sizes.layers * 4 * width * (width + 1),
                           .mlp = sizes.layers * (sizes.mlpSize * (2 * width + 1) + width),
                           .norms = (2 * sizes.layers + 1) * 2 * width,
                           .head = classes * (width + 1)},
            .isFineTunable = true};
}

Model randomVit(const ModelShape& shape, std::vector<std::string> labels, int seed)
{
    std::mt19937 generator(seed);
    std::normal_distribution<float> normal;
    const auto random = [&](int rows, int columns, float deviation) {
        Matrix values(rows, columns);
        std::generate_n(values.data(), values.size(), [&] { return deviation * normal(generator); });
        return values;
    };
    const auto linear = [&](int outputs, int inputs) {
        return Linear(random(outputs, inputs, 1 / std::sqrt(float(inputs))), Vector::Zero(outputs));
    };
    const int width = shape.width;
    const LayerNorm norm{Vector::Ones(width), Vector::Zero(width)};

    Model model{.shape = shape, .recipe = {shape.inputSize, halfNormalisation.mean, halfNormalisation.deviation}};
    Embedding& embedding = model.embedding;
    embedding.trainedGrid = {shape.inputSize.height / shape.patchSize, shape.inputSize.width / shape.patchSize};
    embedding.projection = linear(width, 3 * shape.patchSize * shape.patchSize);
    embedding.prefixTokens = random(1, width, 0.02F);
    embedding.prefixPositions = random(1, width, 0.02F);
    embedding.patchPositions = random(embedding.trainedGrid.count(), width, 0.02F);
    for (int layer = 0; layer < shape.layers; ++layer)
        model.blocks.push_back({.attentionNorm = norm,
                                .qkv = linear(3 * width, width),
                                .projection = linear(width, width),
                                .mlpNorm = norm,
                                .widen = linear(shape.mlpSize, width),
                                .narrow = linear(width, shape.mlpSize)});
    model.readout.tokenNorm = norm;
    model.readout.firstPooledToken = 1;
    giveZeroHead(model, std::move(labels));
    chooseSummations(model);
    return model;
}

void requireTrainable(const ModelShape& shape, const std::string& subject)
{
    if (!shape.isFineTunable)
        refuseToTrain(subject, "A model of the family " + shape.family);
    if (shape.poolsByAttention())
        refuseToTrain(subject, "A ViT that pools by attention, as SigLIP does,");
    if (shape.channels != 3)
        refuseToTrain(subject, "A model of grey levels");
}

Model forFineTuning(Model base, Library library, Size inputSize, std::vector<std::string> labels)
{
    Embedding& embedding = base.embedding;
    Readout& readout = base.readout;
    requireTrainable(base.shape, {});
    if (embedding.norm)
        refuseToTrain({}, "A ViT with CLIP's norm before its blocks");

    const Grid grid{inputSize.height / base.shape.patchSize, inputSize.width / base.shape.patchSize};
    base.shape.parameters.embedding += std::int64_t(grid.count() - embedding.trainedGrid.count()) * base.shape.width;
    embedding.patchPositions = Matrix(embedding.positions(grid).bottomRows(grid.count()));
    embedding.trainedGrid = grid;
    base.shape.inputSize = base.recipe.inputSize = inputSize;

    if (readout.tokenNorm) // Then a second norm belongs to the old head.
        readout.pooledNorm.reset();
    readout.pooling = poolingForNewHead(base, library);
    giveZeroHead(base, std::move(labels));
    return base;
}

bool hasShortFeatures(const Model& model, const Batch& photos, const Progress& progress)
{
    // They are about 5 long in the ViT that was only pre-trained, and 25 to 60 in the catalog's ViTs and DINOv2.
    constexpr double shortLength = 12;
    double sum = 0;
    for (int i = 0; i < std::ssize(photos.labels); ++i)
        sum += predict(model, photos.photo(i), {}, progress).features.norm();
    return sum < shortLength * double(photos.labels.size());
}

void fitHeadFirst(Model& model, const Batch& photos, const Progress& progress)
{
    const auto count = std::ssize(photos.labels);
    Examples examples{Matrix(count, model.readout.featureCount(model.shape.width)), photos.labels, model.shape.classes};
    for (int i = 0; i < count; ++i) {
        progress.report(i, count);
        examples.features.row(i) = predict(model, photos.photo(i), {}, {progress.stop}).features;
    }
    const HeadLayer head = fitHead(std::move(examples), {}, {progress.stop}).layers.front();
    model.readout.head = Linear(head.weight, head.bias);
}

} // namespace vitrine
