#include "core/analysis/RowStatistics.h"

#include "core/kernels/Linear.h"

#include <Eigen/Eigenvalues>

namespace vitrine {

Components principalComponents(const ConstMatrixRef& rows, int count, const Progress& progress)
{
    const Vector mean = rows.colwise().mean();    // [width]
    const Matrix centred = rows.rowwise() - mean; // X [n, width]

    // X Xᵀ and Xᵀ X have the same eigenvalues, so the smaller one is solved.
    const bool isWide = centred.rows() < centred.cols();
    const Matrix factor = isWide ? centred : Matrix(centred.transpose());
    const Eigen::MatrixXd gram = Linear(factor, {}).apply(factor).cast<double>(); // [m, m], m = min(n, width)
    progress.throwIfCancelled();
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(gram);
    progress.throwIfCancelled();

    // Below this, a direction is the rounding of the products or of the mean.
    const double noise = 1e-6 * gram.trace() + 1e-10 * rows.squaredNorm();
    Components components;
    for (auto i = gram.rows() - 1; i >= 0 && std::ssize(components.shares) < count; --i) {
        if (!(solver.eigenvalues()[i] > noise))
            break;
        Vector direction = solver.eigenvectors().col(i).cast<float>(); // [m]
        if (isWide)
            direction = Vector(direction * centred).normalized(); // [width]
        if (-direction.minCoeff() > direction.maxCoeff())
            direction = -direction;
        components.directions.emplace_back(direction.begin(), direction.end());
        components.shares.push_back(float(solver.eigenvalues()[i] / gram.trace()));
    }
    return components;
}

PatchMap cosineMap(const InputGeometry& geometry, Matrix rows, int query)
{
    for (auto row : rows.rowwise())
        row.normalize();
    const Vector chosen = querySelector(geometry, query) * rows; // [D]
    PatchMap map = toPatchMap(geometry, (chosen * rows.transpose()).cwiseMax(-1).cwiseMin(1));
    map.kind = PatchMap::Kind::Score;
    return map;
}

} // namespace vitrine
