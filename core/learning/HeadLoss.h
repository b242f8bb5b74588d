#pragma once

#include "core/learning/TaughtHead.h"

namespace vitrine {

/// Photos as a frozen model sees them.
struct Examples {
    Matrix features;         ///< [n, F]
    std::vector<int> labels; ///< [n], each from 0 to classes - 1
    int classes = 0;         ///< C
    /// [n]: the first example that is the same picture, which may be the example itself. Empty if there are no copies.
    std::vector<int> originals;
};

/// (sum of the examples' cross-entropies + penalty / 2 * sum of the squared weights) / n, as a function of a head's
/// parameters [P]: each layer's weights by row, then its biases, which are not penalised.
class HeadLoss {
public:
    /// Keeps a reference to `examples`. `hiddenUnits` is 0 for a linear head.
    HeadLoss(const Examples& examples, int hiddenUnits, double penalty, Progress progress = {});

    /// [P]: zeros for a linear head; for an MLP, Glorot's uniform weights from a fixed seed.
    Vector start() const;
    TaughtHead head(const Vector& parameters) const;
    double operator()(const Vector& parameters, Vector& gradient) const;

private:
    /// Where one layer lies among the parameters.
    struct Span {
        Eigen::Index first;
        int outputs;
        int inputs;

        Eigen::Index firstBias() const { return first + Eigen::Index(outputs) * inputs; }
        Eigen::Index end() const { return firstBias() + outputs; }
        Eigen::Map<const Matrix> weight(const Vector& all) const { return {all.data() + first, outputs, inputs}; }
        /// x [n, inputs] -> [n, outputs]
        Matrix apply(const Vector& parameters, const ConstMatrixRef& x) const;
        /// Given the layer's input x [n, inputs] and the gradient dy [n, outputs] at its output.
        void addGradient(const ConstMatrixRef& x, const Matrix& dy, Vector& gradient) const;
    };

    /// The summed cross-entropy of `count` examples from `first` on, whose gradient it adds.
    double addBatch(const Vector& parameters, Eigen::Index first, Eigen::Index count, Vector& gradient) const;

    const Examples& m_examples;
    double m_penalty;
    Progress m_progress;
    std::vector<Span> m_layers;
};

} // namespace vitrine
