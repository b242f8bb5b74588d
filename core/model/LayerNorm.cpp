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

void LayerNorm::addGradient(const ConstMatrixRef& x, const ConstMatrixRef& dy, MatrixRef dx) const
{
    addGradient(x, dy, dx, nullptr);
}

void LayerNorm::addGradient(const ConstMatrixRef& x, const ConstMatrixRef& dy, MatrixRef dx, LayerNorm* dWeights) const
{
    // With u = (x - mean) / σ and du = dy * gain:  dx = (du - mean(du) - u mean(du * u)) / σ
    // Summed over the rows, dGain = dy * u and dBias = dy.
    const KernelSet& kernels = currentKernels();
    const auto addRow = [&](Eigen::Index row) {
        kernels.normalizeBackward(x.row(row).data(), dy.row(row).data(), int(x.cols()), gain.data(), epsilon,
                                  dx.row(row).data(), dWeights ? dWeights->gain.data() : nullptr);
    };
    if (!dWeights)
        return forEachRow(x, addRow);
    for (Eigen::Index row = 0; row < x.rows(); ++row) {
        addRow(row);
        dWeights->bias += dy.row(row);
    }
}

Matrix normalized(const std::optional<LayerNorm>& norm, Matrix x)
{
    if (norm)
        norm->apply(x, x);
    return x;
}

Matrix normGradient(const std::optional<LayerNorm>& norm, const ConstMatrixRef& x, const Matrix& dy,
                    std::optional<LayerNorm>* dNorm)
{
    if (!norm)
        return dy;
    Matrix dx = Matrix::Zero(x.rows(), x.cols());
    norm->addGradient(x, dy, dx, dNorm && *dNorm ? &**dNorm : nullptr);
    return dx;
}

} // namespace vitrine
