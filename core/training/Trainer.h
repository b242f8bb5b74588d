#pragma once

#include "core/training/BatchValues.h"
#include "core/training/Optimizer.h"

#include <functional>

namespace vitrine {

/// Photos at the model's input size, and their classes.
struct Batch {
    std::vector<int> labels;
    std::function<ModelInput(int index)> photo; ///< Called concurrently, for a few photos at a time.
};

/// Trains every weight of a model from NewModel.h, in place. The thread count never changes a result.
class Trainer {
public:
    /// No other model may share the weights of `model`. `batch` is the most photos that a step will take.
    Trainer(Model model, OptimizerKind optimizer, int batch);
    Trainer(const Trainer&) = delete;
    Trainer& operator=(const Trainer&) = delete;

    /// The most memory that it takes, the model included. Beyond a few photos, the batch makes no difference.
    static std::size_t bytesFor(const ModelShape& shape, OptimizerKind optimizer, int batch);

    const Model& model() const { return m_model; }
    /// The model, then the optimizer's moments: all that must be restored for training to go on unchanged.
    std::vector<Model*> state();

    /// Takes step `step`, counted from 0, and returns the batch's mean cross-entropy before it. If that or its gradient
    /// is not finite, it returns nothing and goes back to the weights before the previous step. Training cannot go on
    /// after that, or after it has thrown.
    std::optional<double> step(const Batch& batch, int step, double rate, const Progress& progress = {});
    /// Whether the present weights give finite logits for a few of these photos. If not, it goes back likewise.
    bool keepsFinite(const Batch& batch);

    /// [photos, C]
    Matrix logits(const Batch& batch, const Progress& progress = {}) const;

private:
    /// A batch is cut into passes of a few photos, which bounds the memory. In a large model the passes run in turn,
    /// and the threads share each product. A small model's products are too small for that, so its passes run side by
    /// side, each lane adding to a gradient of its own.
    struct Passes {
        Passes(const ModelShape& shape, int batch);

        int tokens;
        int photos; ///< The most in one pass.
        int lanes;
        int workers;
    };

    void forEachPass(const Batch& batch, const Progress& progress,
                     const std::function<void(int first, std::span<const ModelInput>, int lane, int worker)>&) const;

    Model m_model;
    Passes m_passes;
    std::vector<Model> m_gradients;    ///< One for each lane.
    std::vector<BatchValues> m_values; ///< One for each worker.
    Optimizer m_optimizer;
};

} // namespace vitrine
