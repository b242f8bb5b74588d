#include "core/model/Cost.h"

#include "core/base/Error.h"
#include "core/base/Memory.h"
#include "core/base/Parallel.h"
#include "core/kernels/Buffer.h"

#include <algorithm>

namespace vitrine {
namespace {

std::int64_t patchesIn(const ModelShape& shape, Size inputSize)
{
    return std::int64_t(inputSize.width / shape.tileSize()) * (inputSize.height / shape.tileSize());
}

/// The tokens of a stage, with the padding of its windows.
int tokensIn(const Stage& stage, Size inputSize)
{
    const int unit = std::max(1, stage.window);
    const auto count = [&](int pixels) { return (pixels + stage.stride * unit - 1) / (stage.stride * unit) * unit; };
    return count(inputSize.width) * count(inputSize.height);
}

double flopsOfStages(const ModelShape& shape, Size inputSize)
{
    const double area = double(inputSize.width) * inputSize.height;
    if (!shape.hasAttention())
        return area * shape.flopsPerPixel + 2.0 * shape.width * shape.classes;
    double sum = double(shape.width) * shape.classes;
    double joined = shape.channels * shape.patchSize * shape.patchSize; // The values that become one token of a stage.
    for (const Stage& stage : shape.stages) {
        const double block = 4 * stage.width + 2 * stage.window * stage.window + 2 * stage.mlpSize;
        sum += area / (stage.stride * stage.stride) * stage.width * (joined + stage.layers * block);
        joined = 4 * stage.width;
    }
    return 2 * sum;
}

/// What a Trace records of the stages, and the values of one block of each.
std::size_t bytesOfStages(const ModelShape& shape, Size inputSize)
{
    std::size_t bytes = 0;
    for (const Stage& stage : shape.stages) {
        const auto rows = [&](int count, int columns) {
            return MatrixStack::bytesFor(count, tokensIn(stage, inputSize), columns);
        };
        bytes += rows(stage.layers * (stage.heads > 0 ? 3 : 1) + 4, stage.width) + rows(1, stage.mlpSize) +
                 rows(stage.layers * stage.heads, stage.window * stage.window);
    }
    return bytes;
}

std::string sizeInWords(std::int64_t width, std::int64_t height)
{
    return width == height ? std::to_string(width) : std::to_string(width) + 'x' + std::to_string(height);
}

/// The valid sizes just below and just above, as "208 or 224".
std::string nearestSizes(Size size, std::int64_t patch)
{
    const auto below = [&](int side) { return std::max(patch, side / patch * patch); };
    const auto above = [&](int side) { return std::max(patch, (side + patch - 1) / patch * patch); };
    const std::string smaller = sizeInWords(below(size.width), below(size.height));
    const std::string larger = sizeInWords(above(size.width), above(size.height));
    return smaller == larger ? smaller : smaller + " or " + larger;
}

} // namespace

double forwardFlops(const ModelShape& shape, Size inputSize)
{
    if (shape.hasStages())
        return flopsOfStages(shape, inputSize);
    const auto patches = double(patchesIn(shape, inputSize));
    const double tokens = patches + shape.prefix.count();
    const double width = shape.width;
    const double embedding = shape.hasStem ? 0 : patches * shape.channels * shape.patchSize * shape.patchSize * width;
    const double projections = tokens * width * 4 * shape.attentionWidth();
    const double attention = 2 * tokens * tokens * shape.attentionWidth();
    const double mlp = tokens * width * (shape.widenedSize() + shape.mlpSize);
    const double pooling = shape.poolsByAttention() ? tokens * width * 2 * width : 0; // its keys and values
    return 2 * (embedding + shape.layers * (projections + attention + mlp) + pooling + width * shape.classes);
}

std::size_t attentionBytes(const ModelShape& shape, int tokens)
{
    return MatrixStack::bytesFor(shape.layers * shape.heads, tokens, tokens);
}

int concurrentHeads(const ModelShape& shape, int tokens)
{
    constexpr std::size_t allowance = std::size_t(512) << 20;
    const std::size_t affordable = std::max<std::size_t>(1, allowance / MatrixStack::bytesFor(1, tokens, tokens));
    return int(std::min<std::size_t>(affordable, std::min(threadCount(), shape.heads)));
}

std::size_t traceBytes(const ModelShape& shape, Size inputSize, std::size_t attentionBudget)
{
    const int tokens = int(patchesIn(shape, inputSize)) + shape.prefix.count();
    const auto rows = [&](int count, int columns) { return MatrixStack::bytesFor(count, tokens, columns); };

    // The input, the Trace's copy and the flattened patches; or a stem's first feature maps and their unrolled windows.
    const std::size_t pixels =
        sizeof(float) * inputSize.width * inputSize.height * (shape.hasStem || !shape.hasAttention() ? 128 : 9);
    if (shape.hasStages())
        return pixels + bytesOfStages(shape, inputSize);
    const std::size_t workspace = rows(4, shape.width) + rows(4, shape.attentionWidth()) + rows(1, shape.widenedSize());
    const std::size_t record = rows(shape.layers + 1, shape.width) + rows(shape.layers, 2 * shape.attentionWidth());
    std::size_t attention = attentionBytes(shape, tokens);
    if (attention > attentionBudget)
        attention =
            rows(concurrentHeads(shape, tokens), tokens) + sizeof(float) * 2 * tokens * shape.layers * shape.heads;
    return pixels + workspace + record + attention;
}

std::size_t backwardBytes(const ModelShape& shape, Size inputSize)
{
    if (shape.hasStages())
        return traceBytes(shape, inputSize);
    const int tokens = int(patchesIn(shape, inputSize)) + shape.prefix.count();
    // One block's values, recomputed and kept, and their gradients; a head in progress has A, dA and their product.
    const auto rows = [&](int count, int columns) { return MatrixStack::bytesFor(count, tokens, columns); };
    return rows(8, shape.width) + rows(9, shape.attentionWidth()) + rows(3, shape.widenedSize()) +
           rows(shape.layers + 3 * concurrentHeads(shape, tokens), tokens);
}

void checkInputSize(const ModelShape& shape, Size inputSize, std::size_t attentionBudget)
{
    const std::string subject = "Input size " + sizeInWords(inputSize.width, inputSize.height);
    const int patch = shape.patchSize;
    // A model's own size may be no multiple. The pixels past its last whole patch are then dropped, as in its library.
    const bool isWhole = inputSize == shape.inputSize || !shape.hasAttention() ||
                         (inputSize.width % patch == 0 && inputSize.height % patch == 0);
    if (inputSize.width <= 0 || inputSize.height <= 0 || !isWhole)
        throw Error(Error::Code::Usage, subject,
                    "Each side must be a positive multiple of this model's patch, " + std::to_string(patch) + " px.",
                    "Try " + nearestSizes(inputSize, patch) + ".");

    const InputGeometry tiles{.input = inputSize, .patchSize = shape.tileSize(), .keepsRemainder = shape.hasStages()};
    const std::int64_t tokens = std::int64_t(tiles.grid().rows) * tiles.grid().columns + shape.prefix.count();
    const std::string remedy = "Choose a smaller input size.";
    if (tokens > maximumTokens)
        throw Error(Error::Code::Limit, subject,
                    "That makes " + std::to_string(tokens) + (shape.hasStages() ? " squares of 16 px" : " tokens") +
                        ", and the limit is " + std::to_string(maximumTokens) + ".",
                    remedy);
    requireMemory(traceBytes(shape, inputSize, attentionBudget), subject, remedy);
}

} // namespace vitrine
