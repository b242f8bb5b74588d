#include "core/model/Reconstruction.h"

#include "core/base/Error.h"
#include "core/model/Decoder.h"
#include "core/model/ExperimentHooks.h"
#include "core/model/Forward.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace vitrine {
namespace {

/// [3 · P, P]: a patch's three planes, one below the other.
Matrix copyOfPatch(const Matrix& pixels, const InputGeometry& geometry, Patch patch)
{
    const int side = geometry.patchSize;
    Matrix planes(3 * side, side);
    for (int plane = 0; plane < 3; ++plane)
        planes.middleRows(plane * side, side) =
            pixels.block(plane * geometry.input.height + patch.row * side, patch.column * side, side, side);
    return planes;
}

void pastePatch(const Matrix& planes, const InputGeometry& geometry, Patch patch, Matrix& pixels)
{
    const int side = geometry.patchSize;
    for (int plane = 0; plane < 3; ++plane)
        pixels.block(plane * geometry.input.height + patch.row * side, patch.column * side, side, side) =
            planes.middleRows(plane * side, side);
}

/// One row of the decoder's output -> [3 · P, P]
Matrix asPlanes(const Vector& output, const ModelShape& shape)
{
    const int area = shape.patchSize * shape.patchSize;
    Matrix planes(3 * shape.patchSize, shape.patchSize);
    for (int i = 0; i < 3 * area; ++i)
        planes.data()[i] = output[i % area * shape.channels + i / area % shape.channels];
    return planes;
}

/// The encoder's output for the `visible` tokens -> [T, P² · channels]
Matrix decodePixels(const Decoder& decoder, const Matrix& encoded, const std::vector<int>& visible, Grid grid,
                    const Progress& progress)
{
    Matrix z = decoder.transformer.embedding.positions(grid); // [T, W]
    const Matrix entered = decoder.entry.apply(encoded);
    for (int token = 0, next = 0; token < z.rows(); ++token) {
        if (next < std::ssize(visible) && visible[next] == token)
            z.row(token) += entered.row(next++);
        else
            z.row(token) += decoder.maskToken;
    }
    z = encode(decoder.transformer, z, {}, 0, decoder.transformer.shape.layers, {}, progress);
    decoder.norm.apply(z, z);
    return decoder.pixels.apply(z);
}

void fillHiddenPatches(const Model& model, const ConstMatrixRef& outputs, const InputGeometry& geometry,
                       Reconstruction& result)
{
    result.predicted = result.filled = result.original;
    const auto hiddenCount = double(std::ranges::count(result.hidden, true));
    for (int index = 0; index < outputs.rows(); ++index) {
        const Patch patch = geometry.grid().patch(index);
        const Matrix predicted = asPlanes(outputs.row(index), model.shape);
        pastePatch(predicted, geometry, patch, result.predicted);
        if (!result.hidden[index])
            continue;
        const Matrix truth = copyOfPatch(result.original, geometry, patch);
        float mean = 0;
        float deviation = 1;
        if (model.decoder->predictsStandardised) {
            const auto values = float(outputs.cols());
            mean = truth.mean();
            deviation = std::sqrt((truth.array() - mean).square().mean() * values / std::max(1.0F, values - 1) + 1e-6F);
        }
        pastePatch(predicted.array() * deviation + mean, geometry, patch, result.filled);
        result.loss += (predicted.array() - (truth.array() - mean) / deviation).square().mean() / hiddenCount;
    }
}

} // namespace

Reconstruction reconstruct(const Model& model, ModelInput input, Experiments experiments, const Progress& progress)
{
    if (!model.decoder)
        throw Error(Error::Code::Usage, "", "This model has no decoder, so it cannot fill in patches.",
                    "Choose a masked autoencoder.");
    const InputGeometry geometry = input.geometry;
    const Grid grid = geometry.grid();
    checkExperiments(experiments, grid);
    std::vector<bool> masked(grid.count());
    for (const Patch patch : std::exchange(experiments.masked, {}))
        masked[grid.index(patch)] = true;

    Reconstruction result;
    for (const int source : shuffledPatches(grid, experiments))
        result.hidden.push_back(masked[source]);
    ExperimentHooks hooks(experiments);
    ModelInput shuffled = input;
    hooks.input(shuffled);
    result.original = std::move(shuffled.pixels);

    std::vector<int> visible;
    for (int token = 0; token < geometry.tokenCount(); ++token) {
        if (token < geometry.prefix.count() || !result.hidden[token - geometry.prefix.count()])
            visible.push_back(token);
    }
    const Matrix embedded = embed(model, std::move(input), {&hooks}, progress); // [T, D]
    Matrix z(visible.size(), model.shape.width);
    for (int row = 0; row < z.rows(); ++row)
        z.row(row) = embedded.row(visible[row]);
    z = encode(model, z, {}, 0, model.shape.layers, {&hooks}, {progress.stop, {}});
    model.readout.tokenNorm->apply(z, z);
    const Matrix outputs = decodePixels(*model.decoder, z, visible, grid, progress);
    fillHiddenPatches(model, outputs.bottomRows(grid.count()), geometry, result);
    return result;
}

std::vector<Patch> randomPatches(Grid grid, double share, std::uint32_t seed)
{
    const int count = std::clamp(int(std::ceil(share * grid.count() - 1e-6)), 0, grid.count());
    const std::vector<int> order = seededOrder(grid.count(), seed);
    std::vector<Patch> patches(count);
    std::transform(order.begin(), order.begin() + count, patches.begin(), [&](int index) { return grid.patch(index); });
    return patches;
}

} // namespace vitrine
