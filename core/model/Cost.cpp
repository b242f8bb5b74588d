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
    return std::int64_t(inputSize.width / shape.patchSize) * (inputSize.height / shape.patchSize);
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
    const std::size_t pixels = sizeof(float) * inputSize.width * inputSize.height * (shape.hasStem ? 128 : 9);
    const std::size_t workspace = rows(4, shape.width) + rows(4, shape.attentionWidth()) + rows(1, shape.widenedSize());
    const std::size_t record = rows(shape.layers + 1, shape.width) + rows(shape.layers, 2 * shape.attentionWidth());
    std::size_t attention = attentionBytes(shape, tokens);
    if (attention > attentionBudget)
        attention =
            rows(concurrentHeads(shape, tokens), tokens) + sizeof(float) * 2 * tokens * shape.layers * shape.heads;
    return pixels + workspace + record + attention;
}

std::size_t backwardBytes(const ModelShape& shape, int tokens)
{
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
    const bool isWhole =
        inputSize == shape.inputSize || (inputSize.width % patch == 0 && inputSize.height % patch == 0);
    if (inputSize.width <= 0 || inputSize.height <= 0 || !isWhole)
        throw Error(Error::Code::Usage, subject,
                    "Each side must be a positive multiple of this model's patch, " + std::to_string(patch) + " px.",
                    "Try " + nearestSizes(inputSize, patch) + ".");

    const std::int64_t tokens = patchesIn(shape, inputSize) + shape.prefix.count();
    const std::string remedy = "Choose a smaller input size.";
    if (tokens > maximumTokens)
        throw Error(Error::Code::Limit, subject,
                    "That makes " + std::to_string(tokens) + " tokens, and the limit is " +
                        std::to_string(maximumTokens) + ".",
                    remedy);
    requireMemory(traceBytes(shape, inputSize, attentionBudget), subject, remedy);
}

} // namespace vitrine
