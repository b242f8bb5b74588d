#include "core/model/LayerNorm.h"

#include "core/kernels/KernelSet.h"
#include "core/kernels/Operations.h"

namespace vitrine {

void LayerNorm::apply(const ConstMatrixRef& x, MatrixRef y) const
{
    eigen_assert(x.cols() == gain.size() && x.cols() == bias.size() && x.cols() == y.cols() && x.rows() == y.rows());
    const KernelSet& kernels = currentKernels();
    forEachRow(x, [&](Eigen::Index row) {
        kernels.normalize(x.row(row).data(), int(x.cols()), gain.data(), bias.data(), epsilon, y.row(row).data());
    });
}

} // namespace vitrine
