#include "core/model/PatchMerging.h"

#include "core/kernels/Operations.h"

namespace vitrine {
namespace {

Grid halved(Grid grid)
{
    return {(grid.rows + 1) / 2, (grid.columns + 1) / 2};
}

/// Where a token of `grid` lies in `joined` [T / 4, 4D]. The four stand column by column.
template <typename Joined>
auto placeInFour(Joined& joined, Grid grid, Eigen::Index token)
{
    const auto [row, column] = grid.patch(int(token));
    const Eigen::Index width = joined.cols() / 4;
    return joined.row(halved(grid).index({row / 2, column / 2})).segment((column % 2 * 2 + row % 2) * width, width);
}

Matrix joinedInFours(const ConstMatrixRef& z, Grid grid)
{
    Matrix joined = Matrix::Zero(halved(grid).count(), 4 * z.cols());
    forEachRow(z, [&](Eigen::Index token) { placeInFour(joined, grid, token) = z.row(token); });
    return joined;
}

} // namespace

Matrix PatchMerging::apply(const ConstMatrixRef& z, Grid grid) const
{
    Matrix joined = joinedInFours(z, grid);
    norm.apply(joined, joined);
    return reduction.apply(joined);
}

Matrix PatchMerging::gradient(const ConstMatrixRef& z, Grid grid, const ConstMatrixRef& dMerged) const
{
    Matrix dJoined = Matrix::Zero(dMerged.rows(), 4 * z.cols());
    norm.addGradient(joinedInFours(z, grid), reduction.applyTransposed(dMerged), dJoined);
    Matrix dz(z.rows(), z.cols());
    forEachRow(dz, [&](Eigen::Index token) { dz.row(token) = placeInFour(dJoined, grid, token); });
    return dz;
}

Vector splitMerged(const Vector& weights, Grid from, Grid to)
{
    if (from == to)
        return weights;
    const Vector coarse = splitMerged(weights, from, halved(to));
    return Vector::NullaryExpr(to.count(), [&](Eigen::Index token) {
        const auto [row, column] = to.patch(int(token));
        return coarse[halved(to).index({row / 2, column / 2})] / 4;
    });
}

} // namespace vitrine
