#include "core/analysis/PatchMap.h"

#include "core/image/Resample.h"
#include "core/model/Scoring.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace vitrine {

std::vector<float> PatchMap::shown() const
{
    std::vector<float> result = values;
    const float lowest = kind == Kind::Signed ? 0 : std::ranges::min(values);
    for (int i = 0; i < grid.count(); ++i)
        if (isHidden(i))
            result[i] = lowest;
    return result;
}

float PatchMap::sumOver(const PatchSet& patches) const
{
    double sum = 0;
    for (std::size_t i = 0; i < patches.size(); ++i)
        sum += patches[i] ? values[i] : 0;
    return float(sum);
}

std::vector<int> indicesOf(const PatchSet& patches)
{
    std::vector<int> indices;
    for (int index = 0; index < int(patches.size()); ++index)
        if (patches[index])
            indices.push_back(index);
    return indices;
}

PatchMap onPatchesOf(const InputGeometry& geometry, const PatchMap& map)
{
    if (map.patchSize == 0 || map.patchSize == geometry.patchSize)
        return map;
    const Grid grid = geometry.grid();
    std::vector<double> sums(grid.count());
    std::vector<int> counts(grid.count());
    for (int y = 0; y < geometry.seenPixels().height; ++y) {
        for (int x = 0; x < geometry.seenPixels().width; ++x) {
            const int index = grid.index({y / geometry.patchSize, x / geometry.patchSize});
            sums[index] += map.values[map.grid.index({y / map.patchSize, x / map.patchSize})];
            ++counts[index];
        }
    }
    PatchMap result{.grid = grid, .kind = map.kind == PatchMap::Kind::Share ? PatchMap::Kind::Score : map.kind};
    for (int index = 0; index < grid.count(); ++index)
        result.values.push_back(float(sums[index] / counts[index]));
    return result;
}

float percentile(std::vector<float> values, double share)
{
    const double position = share * double(values.size() - 1);
    const auto below = values.begin() + std::ptrdiff_t(position);
    std::ranges::nth_element(values, below);
    const float above = below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
    return std::lerp(*below, above, float(position - std::floor(position)));
}

std::vector<int> ranking(const std::vector<float>& values)
{
    std::vector<int> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](int a, int b) { return values[a] > values[b]; });
    return order;
}

PatchSet massOutline(const PatchMap& map, double share)
{
    const std::vector<float> values = map.shown();
    const double wanted = share * std::accumulate(values.begin(), values.end(), 0.0);
    PatchSet inside(values.size());
    double held = 0;
    for (const int index : ranking(values)) {
        if (held >= wanted)
            break;
        inside[index] = true;
        held += values[index];
    }
    return inside;
}

std::vector<float> enlarge(const std::vector<float>& values, Grid grid, Size size)
{
    const Matrix wide = Eigen::Map<const Matrix>(values.data(), grid.rows, grid.columns) *
                        resampleWeights(grid.columns, size.width, Filter::Bicubic).transpose();
    const Matrix weights = resampleWeights(grid.rows, size.height, Filter::Bicubic);
    std::vector<float> result(std::size_t(size.width) * size.height);
    Eigen::Map<Matrix> plane(result.data(), size.height, size.width);
    for (int y = 0; y < size.height; ++y)
        for (int row = 0; row < grid.rows; ++row)
            if (weights(y, row) != 0) // four taps a row
                plane.row(y) += weights(y, row) * wide.row(row);
    return result;
}

std::vector<float> softmax(std::vector<float> logits)
{
    return scoresOf(std::move(logits), Scoring::Softmax);
}

} // namespace vitrine
