#include "core/model/Embedding.h"

#include "core/image/Resample.h"
#include "core/kernels/Operations.h"
#include "core/model/Stem.h"

#include <algorithm>
#include <cmath>

namespace vitrine {
namespace {

/// Calls visit(value, channel, y, x) for each value of patches [N, channels * side²].
template <typename Patches, typename Visit>
void forEachInPatches(Patches& patches, Grid grid, int side, const Visit& visit)
{
    const int channels = int(patches.cols()) / (side * side);
    forEachRow(patches, [&](Eigen::Index index) {
        auto* value = patches.row(index).data();
        const Patch patch = grid.patch(int(index));
        for (int channel = 0; channel < channels; ++channel) {
            for (int y = patch.row * side; y < (patch.row + 1) * side; ++y) {
                for (int x = patch.column * side; x < (patch.column + 1) * side; ++x)
                    visit(*value++, channel, y, x);
            }
        }
    });
}

/// [to, from]: PyTorch's bicubic interpolation, which is Pillow's with antialiasing.
Matrix positionWeights(int from, int to, bool antialias)
{
    if (antialias)
        return resampleWeights(from, to, Filter::Bicubic);
    // Without it, the kernel is Keys' with a = -3/4, and a tap beyond the edge reads the edge.
    constexpr double a = -0.75;
    Matrix weights = Matrix::Zero(to, from);
    for (int row = 0; row < to; ++row) {
        const double centre = (row + 0.5) * from / to - 0.5;
        for (int tap = int(std::floor(centre)) - 1; tap <= int(std::floor(centre)) + 2; ++tap) {
            const double x = std::abs(tap - centre);
            weights(row, std::clamp(tap, 0, from - 1)) +=
                float(x <= 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : a * (((x - 5) * x + 8) * x - 4));
        }
    }
    return weights;
}

} // namespace

Matrix Embedding::flattenPatches(const ModelInput& input, const Progress& progress) const
{
    const InputGeometry& geometry = input.geometry;
    const Size size = geometry.input;
    Matrix patches(geometry.grid().count(), projection.inputs());
    if (!stem) {
        // Swin pads a last patch that is cut short.
        forEachInPatches(patches, geometry.grid(), geometry.patchSize, [&](float& value, int channel, int y, int x) {
            value = y < size.height && x < size.width ? input.pixels(channel * size.height + y, x) : 0;
        });
        return patches;
    }
    const FeatureMap map = stem->apply(input, progress);
    const MatrixRef features = map.values();
    forEachInPatches(patches, geometry.grid(), geometry.patchSize / stem->stride(),
                     [&](float& value, int channel, int y, int x) {
                         value = features(map.grid().index({y, x}), channel);
                     });
    return patches;
}

Matrix Embedding::pixelGradient(const ModelInput& input, const Matrix& dPatches) const
{
    const InputGeometry& geometry = input.geometry;
    const Size size = geometry.input;
    if (!stem) {
        Matrix dPixels = Matrix::Zero(input.pixels.rows(), input.pixels.cols());
        forEachInPatches(dPatches, geometry.grid(), geometry.patchSize, [&](float value, int channel, int y, int x) {
            if (y < size.height && x < size.width)
                dPixels(channel * size.height + y, x) = value;
        });
        return dPixels;
    }
    const int stride = stem->stride();
    const int side = geometry.patchSize / stride;
    const Grid map{(size.height + stride - 1) / stride, (size.width + stride - 1) / stride};
    Matrix dFeatures = Matrix::Zero(map.count(), dPatches.cols() / (side * side));
    forEachInPatches(dPatches, geometry.grid(), side, [&](float value, int channel, int y, int x) {
        dFeatures(map.index({y, x}), channel) = value;
    });
    return stem->gradient(input, std::move(dFeatures));
}

Matrix Embedding::positions(Grid grid) const
{
    Matrix table = Matrix::Zero(prefixPositions.rows() + grid.count(), patchPositions.cols());
    if (prefixPositions.rows() > 0)
        table.topRows(prefixPositions.rows()) = prefixPositions;
    if (patchPositions.rows() == 0)
        return table;
    auto patches = table.bottomRows(grid.count());
    if (grid == trainedGrid) {
        patches = patchPositions;
        return table;
    }

    // Section 3.2 of the paper: the trained table is interpolated in two dimensions, by each patch's place.
    const Matrix down = positionWeights(trainedGrid.rows, grid.rows, antialiasPositions);
    const Matrix across = positionWeights(trainedGrid.columns, grid.columns, antialiasPositions);
    parallelFor(grid.rows, [&](int row) {
        Matrix line = Matrix::Zero(trainedGrid.columns, table.cols()); // this row, still with the trained columns
        for (int from = 0; from < trainedGrid.rows; ++from) {
            if (down(row, from) != 0)
                line += down(row, from) * patchPositions.middleRows(from * trainedGrid.columns, trainedGrid.columns);
        }
        for (int column = 0; column < grid.columns; ++column) {
            for (int from = 0; from < trainedGrid.columns; ++from) {
                if (across(column, from) != 0)
                    patches.row(grid.index({row, column})) += across(column, from) * line.row(from);
            }
        }
    });
    return table;
}

} // namespace vitrine
