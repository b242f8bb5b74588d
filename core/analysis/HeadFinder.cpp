#include "core/analysis/HeadFinder.h"

#include "core/analysis/Attention.h"
#include "core/analysis/HighNorm.h"
#include "core/base/Parallel.h"
#include "core/model/Trace.h"

#include <cmath>

namespace vitrine {
namespace {

using Scores = std::array<double, headKindCount>;

double gridDistance(Patch a, Patch b)
{
    return std::hypot(a.row - b.row, a.column - b.column);
}

/// What the rules need to know about every pair of patches of one photo. Each is [N, N], one row a query.
struct PairTables {
    Matrix distant;        ///< 1 where the key is more than 3 patches away
    Matrix colourDistance; ///< between the mean colours, for those keys
    Matrix samePart;       ///< 1 for the fifth of patches most like the query
};

PairTables pairTables(const Trace& trace, const Recipe& recipe)
{
    const InputGeometry& geometry = trace.geometry();
    const Grid grid = geometry.grid();
    const int count = grid.count();
    const int side = geometry.patchSize;

    Matrix colours(count, 3);
    for (int i = 0; i < count; ++i)
        for (int channel = 0; channel < 3; ++channel) {
            const int top = channel * geometry.input.height + grid.patch(i).row * side;
            colours(i, channel) = recipe.deviation[channel] *
                                  trace.input().pixels.block(top, grid.patch(i).column * side, side, side).mean();
        }

    const PatchSet highNorm = highNormPatches(trace, 0, trace.layers());
    Matrix tokens = trace.hidden(trace.layers()).bottomRows(count); // [N, D]
    const Vector kept = Vector::NullaryExpr(count, [&](auto i) { return highNorm[i] ? 0.0F : 1.0F; });
    tokens.rowwise() -= (kept * tokens / kept.sum()).eval();
    tokens.rowwise().normalize();
    const Matrix cosine = tokens * tokens.transpose();

    PairTables tables{Matrix::Zero(count, count), Matrix::Zero(count, count), Matrix::Zero(count, count)};
    for (int i = 0; i < count; ++i) {
        int wanted = count / 5;
        for (const int j : ranking({cosine.row(i).begin(), cosine.row(i).end()})) {
            const double distance = gridDistance(grid.patch(i), grid.patch(j));
            if (distance > 3) {
                tables.distant(i, j) = 1;
                tables.colourDistance(i, j) = (colours.row(i) - colours.row(j)).norm();
            }
            if (distance >= 1.5 && !highNorm[j] && wanted-- > 0)
                tables.samePart(i, j) = 1;
        }
    }
    return tables;
}

/// weights [N, N]: patch queries and patch keys.
Scores scoreHead(const ConstMatrixRef& weights, Grid grid, const PairTables& tables)
{
    const auto neighbourShare = [&](int down, int right) {
        double sum = 0;
        for (int i = 0; i < grid.count(); ++i)
            if (const Patch key{grid.patch(i).row + down, grid.patch(i).column + right}; grid.contains(key))
                sum += weights(i, grid.index(key));
        return sum / grid.count();
    };

    double row = 0;
    double column = 0;
    for (int i = 0; i < grid.count(); ++i) {
        const Patch query = grid.patch(i);
        for (int c = 0; c < grid.columns; ++c)
            row += std::abs(c - query.column) > 1 ? weights(i, grid.index({query.row, c})) : 0;
        for (int r = 0; r < grid.rows; ++r)
            column += std::abs(r - query.row) > 1 ? weights(i, grid.index({r, query.column})) : 0;
    }

    const double count = grid.count();
    const double distant = weights.cwiseProduct(tables.distant).sum();
    const double plain = tables.colourDistance.sum() / std::max(1.0F, tables.distant.sum());
    const double colour = distant / count > 0.3 && plain > 0
                              ? 1 - weights.cwiseProduct(tables.colourDistance).sum() / distant / plain
                              : 0;

    return {neighbourShare(0, 0),
            neighbourShare(0, -1),
            neighbourShare(0, 1),
            neighbourShare(-1, 0),
            neighbourShare(1, 0),
            row / count,
            column / count,
            colour,
            weights.cwiseProduct(tables.samePart).sum() / count};
}

} // namespace

void HeadFinder::add(const Trace& trace, const Recipe& recipe, const Progress& progress)
{
    const Grid grid = trace.geometry().grid();
    const PairTables tables = pairTables(trace, recipe);
    const int reader = trace.geometry().prefix.classToken ? 0 : meanOfPatches;
    m_heads = trace.heads();
    m_sums.resize(std::size_t(trace.layers()) * m_heads);
    for (int layer = 0; layer < trace.layers(); ++layer) {
        progress.throwIfCancelled();
        const PatchSet highNorm = highNormPatches(trace, layer, layer);
        parallelFor(m_heads, [&](int head) {
            Scores scores{};
            trace.withAttention({layer, head}, [&](const ConstMatrixRef& weights) {
                scores = scoreHead(weights.bottomRightCorner(grid.count(), grid.count()), grid, tables);
            });
            scores[int(HeadKind::Sink)] = headMap(trace, {layer, head}, reader).sumOver(highNorm);
            for (int kind = 0; kind < headKindCount; ++kind)
                m_sums[layer * m_heads + head][kind] += scores[kind];
        });
    }
    ++m_photos;
}

std::optional<FoundHead> HeadFinder::best(HeadKind kind) const
{
    std::optional<FoundHead> found;
    for (int i = 0; i < int(m_sums.size()); ++i)
        if (const double score = m_sums[i][int(kind)] / m_photos; score > (found ? found->score : 0))
            found = {{i / m_heads, i % m_heads}, score};
    return found;
}

} // namespace vitrine
