#include "core/model/LayerNorm.h"

#include "core/kernels/KernelSet.h"
#include "core/kernels/Operations.h"

#include <cmath>

namespace vitrine {

void LayerNorm::apply(const ConstMatrixRef& x, MatrixRef y) const
{
    eigen_assert(x.cols() == gain.size() && x.cols() == bias.size() && x.cols() == y.cols() && x.rows() == y.rows());
    const KernelSet& kernels = currentKernels();
    forEachRow(x, [&](Eigen::Index row) {
        kernels.normalize(x.row(row).data(), int(x.cols()), gain.data(), bias.data(), epsilon, y.row(row).data());
    });
}

void LayerNorm::addGradient(const ConstMatrixRef& x, const ConstMatrixRef& dy, MatrixRef dx) const
{
    // With u = (x - mean) / σ and du = dy * gain:  dx = (du - mean(du) - u mean(du * u)) / σ
    forEachRow(x, [&](Eigen::Index row) {
        const auto centred = x.row(row).array() - x.row(row).mean();
        const float reciprocal = 1 / std::sqrt(centred.square().mean() + epsilon);
        const auto u = centred * reciprocal;
        const auto du = dy.row(row).array() * gain.array();
        dx.row(row).array() += (du - du.mean() - u * (du * u).mean()) * reciprocal;
    });
}

} // namespace vitrine
