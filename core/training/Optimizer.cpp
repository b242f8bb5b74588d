#include "core/training/Optimizer.h"

#include "core/base/Parallel.h"
#include "core/training/Parameters.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace vitrine {
namespace {

using WeightValues = Eigen::Map<Eigen::ArrayXf>;

constexpr float sgdMomentum = 0.9F;
constexpr double adamBeta1 = 0.9;
constexpr double adamBeta2 = 0.999;
constexpr float adamEpsilon = 1e-8F;
constexpr double adamWeightDecay = 0.05;

} // namespace

double rateShare(Schedule schedule, int step, int steps)
{
    if (schedule == Schedule::Constant)
        return 1;
    // The rate rises over the first tenth of the steps, while the gradients are still large, and then falls along half
    // a cosine.
    const int warmUp = std::max(1, steps / 10);
    if (step < warmUp)
        return double(step + 1) / warmUp;
    return (1 + std::cos(std::numbers::pi * (step - warmUp) / (steps - warmUp))) / 2;
}

Optimizer::Optimizer(OptimizerKind kind, Model& model, Model& gradient) : m_kind(kind), m_previous(zerosLike(model))
{
    for (int moment = 0; moment < momentCount(kind); ++moment)
        m_moments.push_back(zerosLike(model));

    // Short enough for the several lines of an update to find them in the cache.
    constexpr std::size_t sliceSize = 8192;
    const auto weights = parametersOf(model), gradients = parametersOf(gradient), previous = parametersOf(m_previous);
    const auto means = parametersOf(m_moments.front()), meanSquares = parametersOf(m_moments.back());
    for (std::size_t i = 0; i < weights.size(); ++i)
        for (std::size_t at = 0; at < weights[i].size(); at += sliceSize)
            m_slices.push_back({Eigen::Index(std::min(sliceSize, weights[i].size() - at)), &weights[i][at],
                                &gradients[i][at], &previous[i][at], &means[i][at],
                                kind == OptimizerKind::AdamW ? &meanSquares[i][at] : nullptr});
}

double Optimizer::gradientNorm() const
{
    // Each slice has its own sum, and the sums are added in order, so the norm does not depend on the threads.
    std::vector<double> squares(m_slices.size());
    parallelFor(int(m_slices.size()),
                [&](int i) { squares[i] = WeightValues(m_slices[i].gradient, m_slices[i].size).square().sum(); });
    return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
}

void Optimizer::update(int step, double rate, float scale)
{
    // Adam's means start at 0, and are too small by these factors.
    const double meanBias = 1 - std::pow(adamBeta1, step + 1);
    const double squareBias = 1 - std::pow(adamBeta2, step + 1);
    parallelFor(int(m_slices.size()), [&](int i) {
        const Slice& slice = m_slices[i];
        WeightValues w(slice.weights, slice.size), gradient(slice.gradient, slice.size), m(slice.mean, slice.size);
        const auto g = scale * gradient;
        std::copy_n(slice.weights, slice.size, slice.previous);
        if (m_kind == OptimizerKind::Sgd) {
            m = sgdMomentum * m + g;
            w -= float(rate) * m;
        } else { // Loshchilov and Hutter 2019, algorithm 2
            WeightValues v(slice.meanSquare, slice.size);
            m = float(adamBeta1) * m + float(1 - adamBeta1) * g;
            v = float(adamBeta2) * v + float(1 - adamBeta2) * g.square();
            w = float(1 - rate * adamWeightDecay) * w -
                float(rate / meanBias) * m / ((v * float(1 / squareBias)).sqrt() + adamEpsilon);
        }
        gradient.setZero();
    });
    m_hasUpdated = true;
}

void Optimizer::undo()
{
    if (!m_hasUpdated)
        return;
    for (const Slice& slice : m_slices)
        std::copy_n(slice.previous, slice.size, slice.weights);
}

} // namespace vitrine
