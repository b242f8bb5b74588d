#pragma once

#include "core/model/Model.h"
#include "core/training/TrainingOptions.h"

namespace vitrine {

/// The share of the learning rate that step `step` of `steps` takes, counted from 0.
double rateShare(Schedule schedule, int step, int steps);

/// Moves a model's weights against their gradient. Both must outlive it.
class Optimizer {
public:
    Optimizer(OptimizerKind kind, Model& model, Model& gradient);

    /// The running means that it keeps of every weight: one for SGD, and two for AdamW.
    static int momentCount(OptimizerKind kind) { return kind == OptimizerKind::AdamW ? 2 : 1; }
    std::vector<Model>& moments() { return m_moments; }

    /// The length of the whole gradient.
    double gradientNorm() const;
    /// Takes step `step`, counted from 0, with the gradient times `scale`. The gradient is then 0 again.
    void update(int step, double rate, float scale);
    /// Puts back the weights from before the last update, if there was one.
    void undo();

private:
    /// A Slice points to the same few thousand weights in each model.
    struct Slice {
        Eigen::Index size;
        float* weights;
        float* gradient;
        float* previous;
        float* mean;
        float* meanSquare; ///< Null in SGD.
    };

    OptimizerKind m_kind;
    Model m_previous;
    bool m_hasUpdated = false;
    std::vector<Model> m_moments;
    std::vector<Slice> m_slices;
};

} // namespace vitrine
