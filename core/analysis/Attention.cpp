#include "core/analysis/Attention.h"

#include "core/analysis/TokenRow.h"
#include "core/base/Parallel.h"
#include "core/model/Trace.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace vitrine {
namespace {

/// Folds one more head into `fused`, which starts empty. A mean is left as a sum.
void foldHead(Matrix& fused, const ConstMatrixRef& head, Fusion fusion)
{
    if (fused.size() == 0)
        fused = head;
    else if (fusion == Fusion::Mean)
        fused += head;
    else if (fusion == Fusion::Max)
        fused = fused.cwiseMax(head);
    else
        fused = fused.cwiseMin(head);
}

/// `visit(head, fold)` hands one head's values to `fold`.
template <typename Visit>
Matrix fuseHeads(const std::vector<HeadId>& heads, Fusion fusion, Visit visit)
{
    Matrix fused;
    for (const HeadId head : heads)
        visit(head, [&](const ConstMatrixRef& values) { foldHead(fused, values, fusion); });
    if (fusion == Fusion::Mean)
        fused /= float(heads.size());
    return fused;
}

/// [T, T]
Matrix fuseMatrices(const Trace& trace, const std::vector<HeadId>& heads, Fusion fusion)
{
    return fuseHeads(heads, fusion, [&](HeadId head, const auto& fold) { trace.withAttention(head, fold); });
}

/// [T]
Vector meanSelector(const Trace& trace, int layer)
{
    if (trace.poolingAttention().size() > 0)
        return trace.poolingAttention().colwise().mean();
    return querySelector(trace.geometryAt(layer), meanOfPatches);
}

/// [T]
Vector fusePooling(const Trace& trace, Fusion fusion)
{
    const Matrix& heads = trace.poolingAttention();
    if (fusion == Fusion::Mean)
        return heads.colwise().mean();
    return fusion == Fusion::Max ? Vector(heads.colwise().maxCoeff()) : Vector(heads.colwise().minCoeff());
}

PatchMap mapOfHeads(const Trace& trace, int layer, const std::vector<HeadId>& heads, Fusion fusion, int query,
                    Direction direction)
{
    const InputGeometry geometry = trace.geometryAt(layer);
    const Windows windows = trace.windows(layer);
    const bool isRow = direction == Direction::LooksAt;
    Vector values = Vector::Zero(geometry.tokenCount());
    if (!heads.empty() && query == meanOfPatches) {
        values = windows.carry(meanSelector(trace, layer), fuseMatrices(trace, heads, fusion), !isRow);
    } else if (!heads.empty()) {
        values = fuseHeads(heads, fusion, [&](HeadId head, const auto& fold) {
            fold(isRow ? trace.attentionRow(head, query) : trace.attentionColumn(head, query));
        });
    }
    PatchMap map = toPatchMap(geometry, values);
    map.groups = windows.groups();
    return map;
}

std::vector<HeadId> liveHeads(const Trace& trace, int layer)
{
    std::vector<HeadId> heads;

    for (int head = 0; head < trace.shape().stageOf(layer).heads; ++head)
        if (trace.experiments().isLive({layer, head}))
            heads.push_back({layer, head});
    return heads;
}

void zeroSmallest(Matrix& matrix, int count)
{
    parallelFor(int(matrix.rows()), [&](int i) {
        auto row = matrix.row(i);
        std::vector<int> order(row.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::nth_element(order, order.begin() + count, {}, [&](int j) { return std::pair(row[j], j); });
        for (int j = 0; j < count; ++j)
            row[order[j]] = 0;
    });
}

} // namespace

PatchMap headMap(const Trace& trace, HeadId head, int query, Direction direction)
{
    return mapOfHeads(trace, head.layer, std::vector(trace.experiments().isLive(head) ? 1 : 0, head), Fusion::Mean,
                      query, direction);
}

PatchMap fusedMap(const Trace& trace, int layer, Fusion fusion, int query, Direction direction)
{
    return mapOfHeads(trace, layer, liveHeads(trace, layer), fusion, query, direction);
}

PatchMap poolingMap(const Trace& trace, int head)
{
    return toPatchMap(trace.geometry(), trace.poolingAttention().row(head));
}

PatchMap poolingMap(const Trace& trace, Fusion fusion)
{
    return toPatchMap(trace.geometry(), fusePooling(trace, fusion));
}

std::vector<float> attentionMatrix(const Trace& trace, HeadId head)
{
    const int tokens = trace.geometry().tokenCount();
    std::vector<float> values(std::size_t(tokens) * tokens);
    trace.withAttention(head,
                        [&](const auto& weights) { Eigen::Map<Matrix>(values.data(), tokens, tokens) = weights; });
    return values;
}

PatchMap rollout(const Trace& trace, int query, const RolloutOptions& options, const Progress& progress)
{
    // R = B_last ... B_first, where B_l is F_l + I with each row divided by its sum. Only one row of R is wanted,
    // so that row is carried down from the last layer, and no two matrices are ever multiplied.
    Vector row = querySelector(trace.geometryAt(options.lastLayer), query); // [T]
    Grid grid = trace.geometryAt(options.lastLayer).grid();
    if (query == meanOfPatches && trace.poolingAttention().size() > 0) {
        // The pooling is one more step, with no residual.
        Matrix pooling = fusePooling(trace, options.fusion); // [1, T]
        if (const int dropped = int(options.discard * double(row.size())); dropped > 0)
            zeroSmallest(pooling, dropped);
        row = pooling / std::max(pooling.sum(), std::numeric_limits<float>::min());
    }
    for (int layer = options.lastLayer; layer >= options.firstLayer; --layer) {
        progress.report(options.lastLayer - layer, options.lastLayer - options.firstLayer + 1);
        const Grid coarser = std::exchange(grid, trace.geometryAt(layer).grid());
        row = splitMerged(row, coarser, grid);
        const std::vector<HeadId> heads = liveHeads(trace, layer);
        if (heads.empty())
            continue;
        Matrix mixing = fuseMatrices(trace, heads, options.fusion); // [T, T]
        if (const int dropped = int(options.discard * double(mixing.cols())); dropped > 0)
            zeroSmallest(mixing, dropped);
        // The identity is the residual connection, by which each token also keeps itself (Abnar and Zuidema 2020).
        for (Eigen::Index i = 0; i < mixing.rows(); ++i)
            mixing(i, i % mixing.cols()) += 1;
        const Windows windows = trace.windows(layer);
        row = windows.carry(row.cwiseQuotient(windows.onGrid(mixing.rowwise().sum().transpose())), mixing);
    }
    return toPatchMap(trace.geometryAt(0), splitMerged(row, grid, trace.geometryAt(0).grid()));
}

Patch centralPeak(const PatchMap& map)
{
    const int top = map.grid.rows * 3 / 14;
    const int left = map.grid.columns * 3 / 14;
    const Grid centre{map.grid.rows - 2 * top, map.grid.columns - 2 * left};
    const std::vector<int> order = ranking(map.values);
    return map.grid.patch(*std::ranges::find_if(order, [&](int index) {
        const Patch patch = map.grid.patch(index);
        return centre.contains({patch.row - top, patch.column - left});
    }));
}

} // namespace vitrine
