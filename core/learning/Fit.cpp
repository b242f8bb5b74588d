#include "core/learning/Fit.h"

#include "core/learning/Minimise.h"

#include <cmath>

namespace vitrine {

TaughtHead fitHead(Examples examples, const FitOptions& options, const Progress& progress)
{
    Matrix& x = examples.features;                                       // [n, F]
    const Vector mean = x.cast<double>().colwise().mean().cast<float>(); // [F]
    x.rowwise() -= mean;
    // Photos that are all alike leave only rounding errors, which must not be magnified.
    const float spread = std::max(float(std::sqrt(x.cast<double>().squaredNorm() / double(x.size()))), 1e-3F);
    x /= spread;

    const HeadLoss loss(examples, options.hiddenUnits, options.penalty, {progress.stop});
    // The penalty alone curves the loss by penalty / n, so a linear head's weights end within about 0.001 of the best.
    const double tolerance = 1e-3 * options.penalty / double(x.rows());
    TaughtHead head = loss.head(minimise(std::cref(loss), loss.start(), tolerance, 300, progress));

    // ((x - mean) / spread) Wᵀ + b = x (W / spread)ᵀ + (b - mean (W / spread)ᵀ)
    HeadLayer& first = head.layers.front();
    first.weight /= spread;
    for (Eigen::Index row = 0; row < first.weight.rows(); ++row)
        first.bias[row] -= float(first.weight.row(row).cast<double>().dot(mean.cast<double>()));
    return head;
}

} // namespace vitrine
